<?php

declare(strict_types=1);

namespace TokenWindow\Tests;

use PHPUnit\Framework\TestCase;
use TokenWindow\Exception\InvalidTokenFile;
use TokenWindow\Exception\TokenWindowException;
use TokenWindow\Pack;
use TokenWindow\TokenFile;

/** The old and the new file have one size and different widths, so a mixed pair would open without complaint. */
final class PackSafetyTest extends TestCase
{
    use Scratch;

    private const OLD = [97, 98, 99, 100];
    private const NEW = [120, 121];

    /**
     * @testWith [true]
     *           [false]
     */
    public function testAFailureAtAnyStepLeavesTheOldPair(bool $hasLinks): void
    {
        $failures = 0;
        for ($failing = 1, $step = 1; $step >= $failing - 1; $failing++) {
            $this->packOld();
            chmod("$this->folder/t.bin", 0600);
            $step = 0;
            $worked = $this->tryNew(static function (string $call) use (&$step, $failing, $hasLinks): bool {
                return ++$step !== $failing && ($hasLinks || $call !== 'link');
            });
            $failures += (int) !$worked;
            self::assertSame($worked ? self::NEW : self::OLD, $this->ids(), "step $failing");
            self::assertSame(['t.bin', 't.bin.json'], $this->listing());
            self::assertSame(0600, fileperms("$this->folder/t.bin") & 0777);
        }
        self::assertGreaterThan(15, $failures);
    }

    public function testAFailedFirstPackLeavesNothing(): void
    {
        foreach ([1, 2, 3] as $failing) {
            self::assertFalse($this->tryNew(static function (string $call) use (&$failing): bool {
                return $call !== 'rename' || --$failing !== 0;
            }));
            self::assertSame([], $this->listing());
        }
    }

    public function testOldDataThatCannotBePutBackIsKeptAndNamed(): void
    {
        $this->packOld();
        $renames = 0;
        $dying = static function (string $call) use (&$renames): bool {
            return $call !== 'rename' || ++$renames < 3;
        };
        $this->assertRefused('host_failure', 'old content is in', fn () => Disk::during($this->packNew(...), $dying));
        self::assertNull($this->ids());
        $failing = fn () => Pack::documents([7], "$this->folder/t.bin");
        $this->assertRefused('invalid_argument', 'document 1', $failing);
        self::assertSame([pack('v*', ...self::OLD)], array_map('file_get_contents', glob("$this->folder/.t*/old")));
        $this->packNew();
        self::assertSame(['t.bin', 't.bin.json'], $this->listing());
    }

    /**
     * @requires function pcntl_fork
     * @requires function posix_kill
     */
    public function testAKillAtAnyStepGivesOldOrNewOrAnError(): void
    {
        $seen = [];
        for ($fatal = 1; end($seen) !== self::NEW; $fatal++) {
            $this->packOld(); // which shows too that a killed pack needs no force
            self::assertSame(['t.bin', 't.bin.json'], $this->listing());
            $this->await($this->inChild(fn () => $this->tryNew(static function () use (&$fatal): bool {
                return --$fatal > 0 || posix_kill(getmypid(), SIGKILL);
            })));
            $seen[json_encode($this->ids())] = $this->ids();
        }
        $this->packOld();
        self::assertSame([self::OLD, null, self::NEW], array_values($seen));
    }

    public function testAReaderThatIsOvertakenByAPackDoesNotMixThePair(): void
    {
        $this->packOld();
        $opened = 0;
        $beforeTheSidecar = function (string $call) use (&$opened): bool {
            return $call !== 'fopen' || ++$opened !== 2 || $this->packNew();
        };
        self::assertContains(Disk::during($this->ids(...), $beforeTheSidecar), [null, self::NEW]);
    }

    /**
     * @requires function pcntl_fork
     * @requires function posix_kill
     */
    public function testRacingPacksTakeTurns(): void
    {
        foreach ([2, 3] as $rename) {
            $this->packOld();
            // The rival starts at once, and is let in to pack while this one is between two renames.
            [$signal, $wait] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
            $rival = $this->inChild(fn () => fread($wait, 1) && $this->packOld());
            self::assertTrue($this->tryNew(static function (string $call) use (&$rename, $signal): bool {
                if ($call === 'rename' && --$rename === 0) {
                    fwrite($signal, '!');
                    usleep(150_000);
                }
                return true;
            }));
            $this->await($rival);
            self::assertSame(self::OLD, $this->ids());
        }
    }

    private function packOld(): TokenFile
    {
        return Pack::documents(['abcd'], "$this->folder/t.bin", new Bytes());
    }

    private function packNew(): TokenFile
    {
        return Pack::documents(['xy'], "$this->folder/t.bin", new Bytes(largestId: 70000));
    }

    private function tryNew(callable $before): bool
    {
        try {
            Disk::during($this->packNew(...), $before);
            return true;
        } catch (TokenWindowException $error) {
            return str_contains($error->getMessage(), 'was written');
        }
    }

    private function ids(): ?array
    {
        try {
            $file = new TokenFile("$this->folder/t.bin");
            return $file->slice(0, \count($file));
        } catch (InvalidTokenFile) {
            return null;
        }
    }
}
