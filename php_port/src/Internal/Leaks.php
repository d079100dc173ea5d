<?php

declare(strict_types=1);

namespace TokenWindow\Internal;

use TokenWindow\Host;

/**
 * Finds the validation rows that training has too, whole or by half (A2, A5).
 *
 * It keeps digests of the validation rows, and nothing of the training rows, which are far more.
 *
 * @internal
 */
final class Leaks
{
    private const ID_BYTES = 8;

    /** Shorter rows of real text are shared, or overlap by half, by chance. */
    private const LONG_SHARED = 16;
    private const LONG_OVERLAPPING = 64;

    /** @var list<int> */
    private array $rowLengths = [];

    private bool $anyIgnored = false;

    /** @var list<string> */
    private array $wholes = [];

    /** @var array<int, string> */
    private array $firstHalves = [];

    /** @var array<int, string> */
    private array $lastHalves = [];

    /** @var array<int, array<int, int>> by an ID, the lengths of the halves that start with it */
    private array $lengths = [];

    /** @var array<string, bool> whether training had what a digest stands for */
    private array $found = [];

    public function __construct(private readonly int $ignoreIndex)
    {
    }

    /**
     * @param list<int> $input
     * @param list<int> $target
     */
    public function addValidation(array $input, array $target): void
    {
        Host::needMemory(160 * \count($this->found), 'audit this many validation rows');
        $row = \count($this->wholes);
        $this->rowLengths[] = \count($input);
        $this->anyIgnored = $this->anyIgnored || \in_array($this->ignoreIndex, $target, true);
        $this->found[$this->wholes[] = self::whole($input, $target)] = false;
        $run = self::run($input, $target);
        if ($run !== []) {
            $length = intdiv(\count($run) + 1, 2);
            $this->firstHalves[$row] = $this->await(\array_slice($run, 0, $length));
            $this->lastHalves[$row] = $this->await(\array_slice($run, -$length));
        }
    }

    /**
     * Comes after every validation row.
     *
     * @param list<int> $input
     * @param list<int> $target
     */
    public function addTraining(array $input, array $target): void
    {
        $this->meet(self::whole($input, $target));
        $run = self::run($input, $target);
        $bytes = pack('q*', ...$run);
        foreach ($run as $place => $token) {
            foreach ($this->lengths[$token] ?? [] as $length) {
                if ($place + $length <= \count($run)) {
                    $this->meet(hash('xxh128', substr($bytes, self::ID_BYTES * $place, self::ID_BYTES * $length)));
                }
            }
        }
    }

    /** @return list<int> */
    public function shared(): array
    {
        return array_keys(array_filter($this->wholes, fn (string $digest): bool => $this->found[$digest]));
    }

    /** @return list<int> */
    public function overlapping(): array
    {
        $overlaps = fn (string $first, int $row): bool => $this->found[$first] || $this->found[$this->lastHalves[$row]];
        return array_keys(array_filter($this->firstHalves, $overlaps, ARRAY_FILTER_USE_BOTH));
    }

    /** @return list<int> the shared and overlapping rows that chance does not explain */
    public function leaked(): array
    {
        [$shared, $lengths] = [$this->shared(), $this->rowLengths];
        $least = 2 * \count($shared) > \count($lengths) ? 0 : self::LONG_SHARED;
        $leaked = array_filter($shared, static fn (int $row): bool => $lengths[$row] >= $least);
        // Half of a collated row may be only its template or its padding.
        $areWindows = !$this->anyIgnored && \count(array_flip($lengths)) === 1;
        return $areWindows && $lengths[0] >= self::LONG_OVERLAPPING ? $this->overlapping() : array_values($leaked);
    }

    /** @param non-empty-list<int> $half */
    private function await(array $half): string
    {
        $this->lengths[$half[0]][\count($half)] = \count($half);
        $this->found[$digest = hash('xxh128', pack('q*', ...$half))] = false;
        return $digest;
    }

    private function meet(string $digest): void
    {
        if (isset($this->found[$digest])) {
            $this->found[$digest] = true;
        }
    }

    /**
     * @param list<int> $input
     * @param list<int> $target
     */
    private static function whole(array $input, array $target): string
    {
        return hash('xxh128', implode(',', $input) . ';' . implode(',', $target));
    }

    /**
     * @param list<int> $input
     * @param list<int> $target
     * @return list<int>
     */
    private static function run(array $input, array $target): array
    {
        return [...$input, ...\array_slice($target, -1)];
    }
}
