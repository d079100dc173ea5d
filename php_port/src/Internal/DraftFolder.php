<?php

declare(strict_types=1);

namespace TokenWindow\Internal;

use TokenWindow\Host;

/**
 * A private folder for one pack's drafts, beside its output, named and locked as the Python port's is.
 *
 * Make it under the output's lock. It holds a lock of its own for as long as its process lives, so one that can be
 * locked is a killed run's.
 *
 * @internal
 */
final class DraftFolder
{
    public readonly string $path;
    private readonly string $prefix;
    private readonly Lock $alive;

    public function __construct(string $output)
    {
        $this->prefix = sprintf('.tokenwindow-%08x-', crc32(basename($output)));
        $this->path = \dirname($output) . "/$this->prefix" . bin2hex(random_bytes(6));
        $this->clearDead(false);
        Host::file($output, fn (): bool => mkdir($this->path, 0700));
        $this->alive = new Lock($this->path);
    }

    /** One that was killed in the swap may hold the only copy of the old data, until the new is published. */
    public function clearDead(bool $isPublished): void
    {
        Host::attempt(function () use ($isPublished): bool {
            foreach (scandir(\dirname($this->path), SCANDIR_SORT_NONE) as $name) {
                $folder = \dirname($this->path) . "/$name";
                $isOthers = str_starts_with($name, $this->prefix) && $folder !== $this->path && !is_link($folder);
                if ($isOthers && (new Lock($folder, LOCK_NB))->isHeld && ($isPublished || !is_file("$folder/old"))) {
                    self::delete($folder);
                }
            }
            return true;
        });
    }

    /** It stays if a draft has left old content in it. */
    public function tidy(): void
    {
        Host::attempt(fn (): bool => rmdir($this->path));
        $this->alive->release();
    }

    private static function delete(string $folder): void
    {
        Host::attempt(static function () use ($folder): bool {
            foreach (array_diff(scandir($folder), ['.', '..']) as $name) {
                unlink("$folder/$name");
            }
            return rmdir($folder);
        });
    }
}
