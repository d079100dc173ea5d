<?php

declare(strict_types=1);

namespace TokenWindow\Exception;

/** A token file is cut short, or disagrees with its sidecar. */
final class InvalidTokenFile extends TokenWindowException
{
    public function errorCode(): string
    {
        return 'invalid_token_file';
    }
}
