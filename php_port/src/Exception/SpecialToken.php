<?php

declare(strict_types=1);

namespace TokenWindow\Exception;

/** The text holds a special token, and the mode is "reject". */
final class SpecialToken extends TokenWindowException
{
    public function errorCode(): string
    {
        return 'special_token';
    }
}
