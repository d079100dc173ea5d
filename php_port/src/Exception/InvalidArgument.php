<?php

declare(strict_types=1);

namespace TokenWindow\Exception;

/** An argument has a value that can never be right. */
final class InvalidArgument extends TokenWindowException
{
    public function errorCode(): string
    {
        return 'invalid_argument';
    }
}
