<?php

declare(strict_types=1);

namespace TokenWindow;

use Stringable;
use TokenWindow\Internal\AnyTokenizer;
use TokenWindow\Internal\Check;
use TokenWindow\Internal\Leaks;
use TokenWindow\Internal\Utf8;

/** Is prepared data what a model should be trained on? Print it for a report (A1 to A3, A5). */
final class Audit implements Stringable
{
    private const SAMPLES = 3;
    private const PROBLEMS_SHOWN = 10;
    private const MEANINGS = [
        'shift' => 'the target is not the input moved on by one',
        'boundary' => '<bos> must open the input, <eos> close the target, and neither stand elsewhere',
        'range' => 'an ID is not in the vocabulary',
    ];

    /** @var list<array{part: string, row: int, kind: string}> */
    public readonly array $problems;

    /** @var list<int> the validation rows that training has too */
    public readonly array $shared;

    /** @var list<int> the validation rows of which training has the first or the last half */
    public readonly array $overlapping;

    /** @var list<int> those of both that chance does not explain; none for a Vocabulary, whose patterns must repeat */
    public readonly array $leaked;

    /** @var list<array{list<string>, list<string>}> */
    public readonly array $samples;

    public readonly bool $ok;

    private readonly AnyTokenizer $names;
    private readonly ?int $ignored;

    /**
     * Only a Vocabulary has boundary tokens to check. With a tokenizer, a target may be $ignoreIndex.
     *
     * @param iterable<array{list<int>, list<int>}> $train
     * @param iterable<array{list<int>, list<int>}> $validation
     * @param object $vocabulary a Vocabulary, a Tokenizer, or your own with decode() and $largestId
     */
    public function __construct(
        iterable $train,
        iterable $validation,
        private readonly object $vocabulary,
        int $ignoreIndex = Rows::IGNORED,
    ) {
        $ofWindows = !$vocabulary instanceof Vocabulary;
        [$needed, $this->ignored] = $ofWindows ? [['decode', 'largestId'], $ignoreIndex] : [[], null];
        $this->names = new AnyTokenizer($vocabulary, ...$needed);
        [$leaks, $samples, $problems] = [new Leaks($ignoreIndex), [], ['train' => [], 'validation' => []]];
        foreach (['validation' => $validation, 'train' => $train] as $part => $rows) {
            $row = 0;
            foreach ($rows as [$input, $target]) {
                foreach ($this->problemsOf($input, $target) as $kind) {
                    Host::needLists(3, \count($problems[$part]), 'list this many problems');
                    $problems[$part][] = ['part' => $part, 'row' => $row, 'kind' => $kind];
                }
                $part === 'train'
                    ? $leaks->addTraining($input, $target)
                    : $leaks->addValidation($input, $target, $this->characters($input));
                if ($part === 'train' && $row < self::SAMPLES) {
                    $samples[] = [array_map($this->name(...), $input), array_map($this->name(...), $target)];
                }
                $row++;
            }
        }
        [$this->shared, $this->overlapping, $this->samples] = [$leaks->shared(), $leaks->overlapping(), $samples];
        $this->problems = [...$problems['train'], ...$problems['validation']];
        $this->leaked = $ofWindows ? $leaks->leaked() : [];
        $this->ok = [$this->problems, $this->leaked] === [[], []];
    }

    public function __toString(): string
    {
        $quote = static fn (string $name): string
            => json_encode($name, JSON_UNESCAPED_SLASHES | JSON_INVALID_UTF8_SUBSTITUTE);
        $lines = [];
        foreach ($this->samples as [$input, $target]) {
            $lines[] = 'input  [' . implode(', ', array_map($quote, $input)) . ']';
            $lines[] = 'target [' . implode(', ', array_map($quote, $target)) . ']';
        }
        foreach (\array_slice($this->problems, 0, self::PROBLEMS_SHOWN) as $problem) {
            $lines[] = "{$problem['part']} row {$problem['row']}: " . self::MEANINGS[$problem['kind']];
        }
        $lines[] = 'problems: ' . \count($this->problems);
        $lines[] = 'validation rows also in training: ' . \count($this->shared);
        $others = \count(array_diff_key(array_flip($this->overlapping), array_flip($this->shared)));
        // Sequences from a small vocabulary overlap by chance.
        if ($others > 0 && !$this->vocabulary instanceof Vocabulary) {
            $lines[] = "other validation rows that overlap training: $others";
        }
        if ($this->leaked !== []) {
            $lines[] = 'validation rows that have leaked from training: ' . \count($this->leaked);
        }
        return implode("\n", $lines);
    }

    /**
     * @param list<int> $input
     * @param list<int> $target
     * @return list<string>
     */
    private function problemsOf(array $input, array $target): array
    {
        Check::integers('input', $input);
        Check::integers('target', $target);
        Host::needLists(10, max(\count($input), \count($target)), 'audit this row');
        [$inputRest, $targetRest] = [\array_slice($input, 1), \array_slice($target, 0, -1)];
        $scored = array_diff_key($target, array_flip(array_keys($target, $this->ignored, true)));
        $unshifted = array_intersect_key(array_diff_assoc($targetRest, $inputRest), $scored);
        $found = ['shift' => \count($input) !== \count($target) || $unshifted !== []];
        if ($this->vocabulary instanceof Vocabulary) {
            $bounds = [$this->vocabulary->bos, $this->vocabulary->eos];
            $found['boundary'] = [$input[0] ?? null, end($target)] !== $bounds
                || array_intersect($bounds, [...$inputRest, ...$targetRest]) !== [];
        }
        $found['range'] = \in_array(null, array_map($this->names->nameOf(...), [...$input, ...$scored]), true);
        return array_keys(array_filter($found));
    }

    /** @param list<int> $tokens */
    private function characters(array $tokens): int
    {
        return Utf8::length(implode(array_map($this->name(...), $tokens)));
    }

    private function name(int $token): string
    {
        return $token === $this->ignored ? '<ignored>' : $this->names->nameOf($token) ?? "<$token?>";
    }
}
