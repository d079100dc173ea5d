<?php

declare(strict_types=1);

namespace TokenWindow\Tests;

use PHPUnit\Framework\TestCase;
use TokenWindow\Audit;
use TokenWindow\Instructions;
use TokenWindow\Tokenizer;
use TokenWindow\Windows;

final class AuditTest extends TestCase
{
    public function testTheSameWindowsOnBothSidesHaveLeaked(): void
    {
        foreach ([1, 4, 256] as $length) {
            $windows = new Windows(range(0, 999), $length, $length);
            $audit = new Audit($windows, $windows, new Tokenizer());
            self::assertSame([false, [], \count($windows)], [$audit->ok, $audit->problems, \count($audit->leaked)]);
            self::assertStringContainsString('leaked from training: ' . \count($windows), "$audit");
        }
    }

    public function testAFewRowsHaveLeakedOnlyIfTheirTextIsLong(): void
    {
        $trials = [[4, 15, 585, []], [4, 16, 576, [0]], [1, 16, 576, []], [4, 63, 570, []], [4, 64, 540, [0]]];
        foreach ([...$trials, [1, 64, 540, []], [4, 64, 600, []]] as [$size, $length, $start, $leaked]) {
            $train = new Windows(range(0, 600), $length, $length);
            $audit = new Audit($train, new Windows(range($start, 998), $length, $length), self::spelled($size));
            self::assertSame([$leaked, $leaked === []], [$audit->leaked, $audit->ok]);
        }
    }

    public function testShortRowsHaveLeakedIfTooManyMatch(): void
    {
        $outOfStep = [[3, 401, 602, false], [2, 401, 602, true], [3, 401, 499, true], [3, 401, 619, true]];
        $inStep = [[3, 400, 699, false], [2, 400, 699, true], [3, 400, 899, true]];
        foreach ([...$outOfStep, ...$inStep] as [$size, $start, $last, $isOk]) {
            [$train, $validation] = [new Windows(range(0, 602), 4, 4), new Windows(range($start, $last), 4, 4)];
            self::assertSame($isOk, (new Audit($train, $validation, self::spelled($size)))->ok);
        }
    }

    public function testCollatedRowsAreSoundThoughTheyShareATemplate(): void
    {
        $tokenizer = new Tokenizer();
        $entry = static fn (string $output): array => ['instruction' => str_repeat('Go. ', 50), 'output' => $output];
        foreach ([-100, -1] as $ignored) {
            $rows = static fn (string ...$outputs): array => array_map(null, ...(
                new Instructions(array_map($entry, $outputs), $tokenizer, ignoreIndex: $ignored, maskPrompt: true)
            )->batch([0, 1]));
            $audit = new Audit($rows('a', 'b c d'), $rows('e', 'f g h'), $tokenizer, $ignored);
            self::assertSame([true, [0, 1], '<ignored>'], [$audit->ok, $audit->overlapping, $audit->samples[0][1][0]]);
        }
    }

    public function testAnIgnoredTargetHidesNoOtherProblem(): void
    {
        $audit = new Audit([[[1, 2, 3], [-100, 4, 5]], [[1, -100], [-100, 5]]], [], new Tokenizer());
        self::assertSame(['shift', 'range'], array_column($audit->problems, 'kind', 'row'));
    }

    /** A tokenizer whose every token is so many characters long. */
    private static function spelled(int $size): object
    {
        return new class ($size) {
            public int $largestId = 9999;

            public function __construct(private readonly int $size)
            {
            }

            /** @param list<int> $ids */
            public function decode(array $ids): string
            {
                return str_repeat('é', $this->size * \count($ids));
            }
        };
    }
}
