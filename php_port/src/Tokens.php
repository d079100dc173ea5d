<?php

declare(strict_types=1);

namespace TokenWindow;

use Countable;

/** Token IDs that are not held in an array: a PackedTokens or a TokenFile. */
interface Tokens extends Countable
{
    /** @return list<int> */
    public function slice(int $start, int $length): array;

    /** A stretch of these IDs, without unpacking it. */
    public function part(int $start, int $length): self;
}
