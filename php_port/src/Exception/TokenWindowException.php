<?php

declare(strict_types=1);

namespace TokenWindow\Exception;

use RuntimeException;

/** Catch an error by its own class, or any of them by this one. */
abstract class TokenWindowException extends RuntimeException
{
    /** The spec's code (X1), which is the same in every port. */
    abstract public function errorCode(): string;
}
