<?php

declare(strict_types=1);

namespace TokenWindow\Internal;

use TokenWindow\Host;

/**
 * A lock on a folder, which ends with its process at the latest. Windows and some network disks have none.
 *
 * @internal
 */
final class Lock
{
    public readonly bool $isHeld;

    /** @var resource|false|null */
    private mixed $handle = null;

    /** @param int $flags LOCK_NB, so as not to wait for it */
    public function __construct(string $folder, int $flags = 0)
    {
        $this->isHeld = Host::attempt(fn (): bool => flock($this->handle = fopen($folder, 'rb'), LOCK_EX | $flags));
    }

    /**
     * @template T
     * @param callable(): T $work
     * @return T
     */
    public static function during(string $folder, callable $work): mixed
    {
        $lock = new self($folder);
        try {
            return $work();
        } finally {
            $lock->release();
        }
    }

    public function release(): void
    {
        $this->handle = null;
    }
}
