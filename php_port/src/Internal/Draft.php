<?php

declare(strict_types=1);

namespace TokenWindow\Internal;

use TokenWindow\Host;

/**
 * A file's next content, written under another name. It can take the file's place, and give it back.
 *
 * @internal
 */
final class Draft
{
    private ?string $old = null;

    /** @param string $path a free name on the target's file system */
    public function __construct(private readonly string $target, private readonly string $path)
    {
    }

    /**
     * @param iterable<string> $blocks
     * @return int the size in bytes
     */
    public function write(iterable $blocks): int
    {
        $file = $this->create($this->path);
        $size = 0;
        foreach ($blocks as $bytes) {
            Host::file($this->target, static fn (): bool => fwrite($file, $bytes) === \strlen($bytes));
            $size += \strlen($bytes);
        }
        Host::file($this->target, static fn (): bool => (!\function_exists('fsync') || fsync($file)) && fclose($file));
        return $size;
    }

    /** Gives the present file a second name or, where there are no hard links, a copy. */
    public function keepOld(string $path): void
    {
        if (Paths::identity($this->target) === null) {
            return;
        }
        $this->old = $path;
        if (!Host::attempt(fn (): bool => link($this->target, $this->old))) {
            [$from, $copy] = [Paths::open($this->target), $this->create($this->old)];
            Host::file($this->target, static fn (): bool => stream_copy_to_stream($from, $copy) !== false);
        }
    }

    public function publish(): void
    {
        Host::file($this->target, fn (): bool => rename($this->path, $this->target));
        // Keeps the renames in order through a power cut, where a folder can be synced.
        Host::attempt(fn (): bool => fsync(fopen(\dirname($this->target), 'rb')));
    }

    /** Asked of the disk, since a signal may arrive between a rename and the next statement. */
    public function isPublished(): bool
    {
        return Paths::identity($this->path) === null;
    }

    public function restoreOld(): void
    {
        // If this fails too, the old content must outlast tidy().
        [$old, $this->old] = [$this->old, null];
        if ($old !== null) {
            Host::file("$this->target (its old content is in $old)", fn (): bool => rename($old, $this->target));
            $this->old = $old;
        } elseif (file_exists($this->target)) {
            Host::file($this->target, fn (): bool => unlink($this->target));
        }
    }

    public function tidy(): void
    {
        foreach (array_filter([$this->path, $this->old]) as $path) {
            Host::attempt(static fn (): bool => unlink($path));
        }
    }

    /** @return resource an empty file with the target's mode and, if we may give it away, its owner */
    private function create(string $path): mixed
    {
        $file = Host::file($this->target, static fn (): mixed => fopen($path, 'xb'));
        clearstatcache();
        if (is_file($this->target)) {
            Host::attempt(fn (): bool => chgrp($path, filegroup($this->target)));
            Host::file($this->target, fn (): bool => fileperms($this->target) === fstat($file)['mode']
                || chmod($path, fileperms($this->target) & 0777));
            Host::attempt(fn (): bool => chown($path, fileowner($this->target)));
        }
        return $file;
    }
}
