<?php

declare(strict_types=1);

namespace TokenWindow\Internal;

use TokenWindow\Dataset;
use TokenWindow\Exception\InvalidArgument;

/**
 * A user's dataset that gives one item at a time, as a PyTorch dataset does.
 *
 * @internal
 */
final class ItemDataset implements Dataset
{
    public function __construct(private readonly object $items)
    {
        if (!\is_callable([$items, 'count']) || !\is_callable([$items, 'getItem'])) {
            $kind = get_debug_type($items);
            throw new InvalidArgument("as a dataset, $kind needs the methods count() and getItem(int \$index)");
        }
    }

    public function count(): int
    {
        return $this->items->count();
    }

    public function batch(array $indices): array
    {
        $rows = array_map($this->row(...), $indices);
        return [array_column($rows, 0), array_column($rows, 1)];
    }

    /** @return array{list<int>, list<int>} */
    private function row(int $index): array
    {
        $row = $this->items->getItem($index);
        if (!\is_array($row) || array_keys($row) !== [0, 1]) {
            throw new InvalidArgument("getItem($index) must give a list of two: the input and its target");
        }
        Check::ids("the input of getItem($index)", $row[0]);
        Check::integers("the target of getItem($index)", $row[1]);
        return $row;
    }
}
