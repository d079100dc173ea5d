<?php

declare(strict_types=1);

namespace TokenWindow\Exception;

/** An index is outside the dataset. */
final class OutOfRange extends TokenWindowException
{
    public function errorCode(): string
    {
        return 'out_of_range';
    }
}
