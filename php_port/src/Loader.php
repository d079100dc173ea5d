<?php

declare(strict_types=1);

namespace TokenWindow;

use Countable;
use Generator;
use IteratorAggregate;
use TokenWindow\Exception\OutOfRange;

/**
 * Yields [$inputs, $targets] in the order that PyTorch's DataLoader would, an epoch to a pass (B4, B5).
 *
 * With a rank and a world size it yields one process's shard, as DistributedSampler would.
 *
 * @implements IteratorAggregate<int, array{list<list<int>>, list<list<int>>}>
 */
final class Loader implements Countable, IteratorAggregate
{
    /** The seed in use, given or picked. */
    public readonly ?int $seed;

    private int $epoch;
    private int $firstBatch;

    public function __construct(
        public readonly Dataset $dataset,
        public readonly int $batchSize,
        public readonly bool $shuffle = false,
        ?int $seed = null,
        public readonly bool $dropLast = false,
        public readonly ?int $rank = null,
        public readonly ?int $worldSize = null,
    ) {
        if ($shuffle) {
            // Ranks that each picked their own seed would overlap.
            $seed ??= $worldSize === null ? random_int(0, 0xFFFFFFFF) : 0;
        }
        $this->seed = $seed;
        $this->setEpoch(0);
    }

    /** The number of the next pass. */
    public function epoch(): int
    {
        return $this->epoch;
    }

    /** Makes the next pass that epoch. To resume, give the number of batches already done. */
    public function setEpoch(int $epoch, int $batch = 0): void
    {
        $count = \count($this->batches($epoch));
        if ($batch < 0 || $batch > $count) {
            throw new OutOfRange("cannot resume at batch $batch: an epoch has $count");
        }
        [$this->epoch, $this->firstBatch] = [$epoch, $batch];
    }

    public function count(): int
    {
        return \count($this->batches(0));
    }

    public function getIterator(): Generator
    {
        [$batches, $firstBatch] = [$this->batches($this->epoch), $this->firstBatch];
        [$this->epoch, $this->firstBatch] = [$this->epoch + 1, 0];
        foreach ($batches as $number => $indices) {
            if ($number >= $firstBatch) {
                yield $this->dataset->batch($indices);
            }
        }
    }

    private function batches(int $epoch): Batches
    {
        $seed = $this->shuffle ? $this->seed : null;
        $count = \count($this->dataset);
        return new Batches($count, $this->batchSize, $this->dropLast, $seed, $epoch, $this->rank, $this->worldSize);
    }
}
