<?php

declare(strict_types=1);

namespace TokenWindow\Tests;

use PHPUnit\Framework\TestCase;
use TokenWindow\GPTDatasetV1;
use TokenWindow\Loader;
use TokenWindow\Rows;
use TokenWindow\Split;
use TokenWindow\TokenFile;
use TokenWindow\Tokenizer;
use TokenWindow\Windows;

final class DatasetsTest extends TestCase
{
    use Scratch;

    public function testTheTutorialsDatasetGivesItsPairs(): void
    {
        $dataset = new GPTDatasetV1('It was a bright cold day in April', new Tokenizer(), 3, 2);
        self::assertSame(array_map($dataset->getItem(...), [0, 1, 2]), [...$dataset]);
    }

    public function testALoaderTakesADatasetOfSingleItems(): void
    {
        $windows = new Windows(range(0, 9), 2, 1);
        $items = self::items(\count($windows), $windows->at(...));
        self::assertSame([...new Loader($windows, 3, true, 5)], [...new Loader($items, 3, true, 5)]);
        $this->assertRefused('invalid_argument', 'getItem', static fn () => new Loader(new \ArrayObject([1]), 1));
        foreach ([[1, 2], [[1]], ['input' => [1], 'target' => [2]], null] as $item) {
            $loader = new Loader(self::items(1, static fn (): ?array => $item), 1);
            $this->assertRefused('invalid_argument', 'getItem(0)', static fn () => [...$loader]);
        }
    }

    public function testABatchOfRowsIsFilledWithTheirPadId(): void
    {
        $rows = new Rows(range(1, 6), 3, 3, tail: 'short', padId: 9);
        self::assertSame([[[[1, 2, 3], [4, 5, 9]], [[2, 3, 4], [5, 6, -100]]]], [...new Loader($rows, 2)]);
    }

    public function testAPartOfAPartOfATokenFile(): void
    {
        [, $half] = Split::items(new TokenFile($this->file('t.bin', pack('v*', ...range(100, 199)))), [0.5, 0.5]);
        [, $middle] = Split::items($half, [0.2, 0.2, 0.6]);
        self::assertSame([...new Windows(range(160, 169), 3, 3)], [...new Windows($middle, 3, 3)]);
    }

    private static function items(int $count, \Closure $item): object
    {
        return new class ($count, $item) {
            public function __construct(private int $count, private \Closure $item)
            {
            }

            public function count(): int
            {
                return $this->count;
            }

            public function getItem(int $index): mixed
            {
                return ($this->item)($index);
            }
        };
    }
}
