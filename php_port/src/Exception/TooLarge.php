<?php

declare(strict_types=1);

namespace TokenWindow\Exception;

/** The input is past a stated limit, or past PHP's memory_limit. */
final class TooLarge extends TokenWindowException
{
    public function errorCode(): string
    {
        return 'too_large';
    }
}
