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

    /** In characters, since a token may be a letter or a word. One shorter row may be shared or overlap by chance. */
    private const LONG_SHARED = 64;
    private const LONG_OVERLAPPING = 256;

    /** So may most rows if they are shorter than this, and all of them if together they are this short. */
    private const SHORT_ROW = 12;
    private const SHORT_TOTAL = 512;

    /** @var list<int> */
    private array $characters = [];

    /** @var array<int, true> */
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
     * @param int $characters the length of the input's text
     */
    public function addValidation(array $input, array $target, int $characters): void
    {
        Host::needMemory(160 * \count($this->found), 'audit this many validation rows');
        $row = \count($this->wholes);
        $this->characters[] = $characters;
        $this->rowLengths[\count($input)] = true;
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

    /** @return list<int> the rows that are too long to match by chance, or else too many */
    public function leaked(): array
    {
        [$shared, $count] = [$this->shared(), \count($this->characters)];
        // Half of a collated row may be only its template or its padding.
        $overlapping = !$this->anyIgnored && \count($this->rowLengths) === 1 ? $this->overlapping() : [];
        $areTelling = array_sum($this->characters) >= max(self::SHORT_ROW * $count, self::SHORT_TOTAL);
        // The last row may lie in the tail that training's windows leave out.
        if ($areTelling && \count($overlapping) >= max(1, $count - 1)) {
            return $overlapping;
        }
        $manyAreShared = \count($shared) === $count || ($areTelling && 2 * \count($shared) > $count);
        $leaked = $this->asLongAs($manyAreShared ? 0 : self::LONG_SHARED, $shared)
            + $this->asLongAs(self::LONG_OVERLAPPING, $overlapping);
        ksort($leaked);
        return array_keys($leaked);
    }

    /**
     * @param list<int> $rows
     * @return array<int, int> under their numbers
     */
    private function asLongAs(int $characters, array $rows): array
    {
        return array_flip(array_filter($rows, fn (int $row): bool => $this->characters[$row] >= $characters));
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
