<?php

declare(strict_types=1);

namespace TokenWindow\Exception;

/** A file or a string is not UTF-8. */
final class InvalidUtf8 extends TokenWindowException
{
    public function errorCode(): string
    {
        return 'invalid_utf8';
    }
}
