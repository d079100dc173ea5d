<?php

declare(strict_types=1);

namespace TokenWindow\Tests;

use PHPUnit\Framework\TestCase;
use TokenWindow\Loader;
use TokenWindow\Windows;

final class ResumeTest extends TestCase
{
    use Scratch;

    public function testAStateFromAnyBatchGoesOnWithThePickedSeed(): void
    {
        $loader = self::loader();
        $batches = $states = [];
        foreach ([$loader, $loader] as $pass) {
            foreach ($pass as $batch) {
                [$batches[], $states[]] = [$batch, json_encode($loader->state())];
            }
        }
        foreach (\array_slice($states, 0, \count($loader)) as $done => $state) {
            $resumed = self::loader();
            $resumed->restore(json_decode($state, true));
            self::assertSame(\array_slice($batches, $done + 1), [...$resumed, ...$resumed]);
        }
    }

    public function testAPassThatWasLeftBehindDoesNotMoveTheState(): void
    {
        $loader = self::loader();
        $stale = $loader->getIterator();
        $stale->current();
        $loader->setEpoch(5, 2);
        iterator_to_array($stale);
        self::assertSame([5, 2], [$loader->state()['epoch'], $loader->state()['batch']]);
    }

    public function testAStateFromOtherSettingsChangesNothing(): void
    {
        $loader = self::loader();
        $before = $loader->state();
        $others = [
            'seed' => ['shuffle' => false],
            'drop_last' => ['dropLast' => true],
            'batch_size' => ['batchSize' => 4],
        ];
        foreach ($others as $key => $settings) {
            $this->assertRefused('invalid_argument', $key, fn () => $loader->restore(self::loader($settings)->state()));
        }
        $this->assertRefused('out_of_range', '99', fn () => $loader->restore(['batch' => 99, 'seed' => 1] + $before));
        self::assertSame($before, $loader->state());
    }

    public function testSettingTheRestoredEpochKeepsThePosition(): void
    {
        foreach ([[[1], 6], [[1, 0], 7], [[2], 7]] as [$call, $left]) {
            $loader = self::loader();
            $loader->restore(['epoch' => 1, 'batch' => 1] + $loader->state());
            $loader->setEpoch(...$call);
            self::assertCount($left, [...$loader]);
            $loader->setEpoch(1);
            self::assertCount(7, [...$loader]);
        }
    }

    private static function loader(array $settings = []): Loader
    {
        return new Loader(new Windows(range(0, 20), 1, 1), ...$settings + ['batchSize' => 3, 'shuffle' => true]);
    }
}
