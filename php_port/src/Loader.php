<?php

declare(strict_types=1);

namespace TokenWindow;

use Countable;
use Generator;
use IteratorAggregate;
use TokenWindow\Exception\InvalidArgument;
use TokenWindow\Exception\OutOfRange;
use TokenWindow\Internal\ItemDataset;

/**
 * Yields [$inputs, $targets] in the order that PyTorch's DataLoader would, an epoch to a pass (B4 to B7).
 *
 * With a rank and a world size it yields one process's shard, as DistributedSampler would.
 *
 * @implements IteratorAggregate<int, array{list<list<int>>, list<list<int>>}>
 */
final class Loader implements Countable, IteratorAggregate
{
    private const STATE_FORMAT = 1;

    /** The seed in use: given, picked or restored. */
    public ?int $seed;

    private int $epoch;
    private int $firstBatch;

    /** @var object{epoch: int, batch: int} a pass moves its own, so one that was left behind changes nothing */
    private object $position;

    /** What is batched: the dataset, or its items if it makes no batches itself. */
    private readonly Dataset $rows;

    /** @param object $dataset a Dataset, or anything with count() and a getItem() that gives [$input, $target] */
    public function __construct(
        public readonly object $dataset,
        public readonly int $batchSize,
        public readonly bool $shuffle = false,
        ?int $seed = null,
        public readonly bool $dropLast = false,
        public readonly ?int $rank = null,
        public readonly ?int $worldSize = null,
        public readonly bool $padShards = true,
    ) {
        $this->rows = $dataset instanceof Dataset ? $dataset : new ItemDataset($dataset);
        if ($shuffle) {
            // Ranks that each picked their own seed would overlap.
            $seed ??= $worldSize === null ? random_int(0, 0xFFFFFFFF) : 0;
        }
        $this->seed = $seed;
        $this->setEpoch(0, 0);
    }

    /** The number of the next pass. */
    public function epoch(): int
    {
        return $this->epoch;
    }

    /**
     * Makes the next pass that epoch. To resume, give the number of batches already done.
     *
     * Without that number, a restored position is kept if it lies in this epoch.
     */
    public function setEpoch(int $epoch, int $batch = 0): void
    {
        if (\func_num_args() === 1 && $epoch === $this->epoch) {
            $batch = $this->firstBatch;
        }
        $count = \count($this->batches($epoch));
        if ($batch < 0 || $batch > $count) {
            throw new OutOfRange("cannot resume at batch $batch: an epoch has $count");
        }
        [$this->epoch, $this->firstBatch] = [$epoch, $batch];
        $this->position = (object) ['epoch' => $epoch, 'batch' => $batch];
    }

    /** @return array<string, int|bool|null> where the loader stands, in the middle of a pass too, for a checkpoint */
    public function state(): array
    {
        $seed = $this->shuffle ? $this->seed : null;
        return ['format' => self::STATE_FORMAT, ...(array) $this->position, 'seed' => $seed, ...$this->settings()];
    }

    /**
     * Makes the next pass go on from a state() of this port, or a state_dict() of Python's.
     *
     * @param array<string, mixed> $state
     */
    public function restore(array $state): void
    {
        foreach ($this->state() as $key => $own) {
            $saved = \array_key_exists($key, $state)
                ? $state[$key]
                : throw new InvalidArgument("the state has no \"$key\"");
            $mayDiffer = \in_array($key, ['epoch', 'batch', 'seed'], true);
            if ($mayDiffer ? \gettype($saved) !== \gettype($own) : $saved !== $own) {
                [$saved, $own] = [json_encode($saved), json_encode($own)];
                throw new InvalidArgument("the state does not fit this loader: its \"$key\" is $saved, against $own");
            }
        }
        $this->setEpoch($state['epoch'], $state['batch']);
        $this->seed = $state['seed'];
    }

    public function count(): int
    {
        return \count($this->batches(0));
    }

    public function getIterator(): Generator
    {
        [$batches, $firstBatch] = [$this->batches($this->epoch), $this->firstBatch];
        $this->position = $position = (object) ['epoch' => $this->epoch, 'batch' => $firstBatch];
        [$this->epoch, $this->firstBatch] = [$this->epoch + 1, 0];
        foreach ($batches as $number => $indices) {
            if ($number >= $firstBatch) {
                $batch = $this->rows->batch($indices);
                $position->batch++;
                yield $batch;
            }
        }
        [$position->epoch, $position->batch] = [$position->epoch + 1, 0];
    }

    /** @return array<string, int|bool|null> what gives a position its meaning. Ranks share a state. */
    private function settings(): array
    {
        return [
            'count' => \count($this->rows),
            'batch_size' => $this->batchSize,
            'drop_last' => $this->dropLast,
            'world_size' => $this->worldSize,
            'pad_shards' => $this->padShards,
        ];
    }

    private function batches(int $epoch): Batches
    {
        $seed = $this->shuffle ? $this->seed : null;
        $shard = [$this->rank, $this->worldSize, $this->padShards];
        return new Batches(\count($this->rows), $this->batchSize, $this->dropLast, $seed, $epoch, ...$shard);
    }
}
