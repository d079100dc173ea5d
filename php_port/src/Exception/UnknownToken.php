<?php

declare(strict_types=1);

namespace TokenWindow\Exception;

/** An ID or a name is not in the vocabulary. */
final class UnknownToken extends TokenWindowException
{
    public function errorCode(): string
    {
        return 'unknown_token';
    }
}
