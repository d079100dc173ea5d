<?php

declare(strict_types=1);

namespace TokenWindow\Exception;

/** The file system or PCRE failed. This is no verdict on the input, so the spec has no code for it. */
final class HostFailure extends TokenWindowException
{
    public function errorCode(): string
    {
        return 'host_failure';
    }
}
