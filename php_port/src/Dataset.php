<?php

declare(strict_types=1);

namespace TokenWindow;

use Countable;

/** What a Loader batches: Windows, Sequences, Instructions, or a class of your own. */
interface Dataset extends Countable
{
    /**
     * @param list<int> $indices
     * @return array{list<list<int>>, list<list<int>>} the inputs and the targets
     */
    public function batch(array $indices): array;
}
