<?php

declare(strict_types=1);

namespace TokenWindow\Exception;

/** There is too little data for one window, or for every part of a split. */
final class TooShort extends TokenWindowException
{
    public function errorCode(): string
    {
        return 'too_short';
    }
}
