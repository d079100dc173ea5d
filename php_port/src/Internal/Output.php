<?php

declare(strict_types=1);

namespace TokenWindow\Internal;

use TokenWindow\Exception\HostFailure;
use TokenWindow\Exception\InvalidArgument;
use TokenWindow\Host;
use TokenWindow\TokenFile;

/**
 * Where a pack goes: what may be replaced there, and the order that keeps the old data safe (F5).
 *
 * @internal
 */
final class Output
{
    private const FORCE = 'to replace it, give --force (in code, force: true)';

    private readonly string $data;
    private readonly string $sidecar;

    /** @param list<string> $inputs */
    public function __construct(private readonly string $path, private readonly bool $force, array $inputs = [])
    {
        if ($path === '' || str_contains($path, "\0") || str_ends_with($path, '/')) {
            throw new InvalidArgument("cannot write '$path': the output needs a file name");
        }
        $this->data = Paths::resolve($path);
        $this->sidecar = Paths::resolve("$this->data.json");
        if (!is_dir(\dirname($this->data))) {
            throw new InvalidArgument("cannot write $path: there is no folder " . \dirname($this->data));
        }
        foreach (array_filter([$this->data, $this->sidecar], 'file_exists') as $written) {
            if (!is_file($written)) {
                throw new InvalidArgument("cannot write $written: it is not a regular file");
            }
            if (\in_array(Paths::identity($written), array_map(Paths::identity(...), $inputs), true)) {
                throw new InvalidArgument("$written is an input, and would be overwritten");
            }
        }
    }

    /** @param iterable<string, string|iterable<string>> $documents */
    public function write(iterable $documents, Packer $packer): TokenFile
    {
        $folder = Lock::during(\dirname($this->data), function (): DraftFolder {
            $this->checkItIsOurs();
            return new DraftFolder($this->data);
        });
        $data = new Draft($this->data, "$folder->path/new");
        $sidecar = new Draft($this->sidecar, "$folder->path/new.json");
        try {
            $size = $data->write($packer->stream($documents, $this->checkItMayBeEmptied(...)));
            $sidecar->write([Sidecar::line($packer->encoding, $packer->width, intdiv($size, $packer->width))]);
            return Lock::during(\dirname($this->data), function () use ($data, $sidecar, $folder): TokenFile {
                $this->checkItIsOurs(); // hours may have passed
                $this->swap($data, $sidecar, $folder->path);
                $folder->clearDead(true);
                return $this->reopened();
            });
        } finally {
            $data->tidy();
            $sidecar->tidy();
            $folder->tidy();
        }
    }

    /** An empty list or pipe is more often an accident than a wish to lose the old IDs. */
    private function checkItMayBeEmptied(): void
    {
        if (!$this->force && $this->holdsData()) {
            throw new InvalidArgument("there is no text to pack, so $this->path is kept; " . self::FORCE);
        }
    }

    /** From the first rename to the last, readers meet the marker, and never IDs at another file's width. */
    private function swap(Draft $data, Draft $sidecar, string $folder): void
    {
        $marker = new Draft($this->sidecar, "$folder/marker");
        try {
            $marker->write([Sidecar::PENDING]);
            $data->keepOld("$folder/old");
            $sidecar->keepOld("$folder/old.json");
            try {
                foreach ([$marker, $data, $sidecar] as $draft) {
                    $draft->publish();
                }
            } finally {
                if ($marker->isPublished() && !$sidecar->isPublished()) {
                    if ($data->isPublished()) {
                        $data->restoreOld();
                    }
                    $sidecar->restoreOld();
                }
            }
        } finally {
            $marker->tidy();
        }
    }

    private function reopened(): TokenFile
    {
        try {
            return new TokenFile($this->path);
        } catch (HostFailure $error) {
            throw new HostFailure("$this->path was written, but does not open: {$error->getMessage()}");
        }
    }

    /** Call it under the lock, or another pack's new data may be seen with its old sidecar. */
    private function checkItIsOurs(): void
    {
        $sidecar = Sidecar::find($this->path);
        $problem = match (true) {
            $this->force => null,
            $sidecar === null => $this->holdsData() ? "$this->path was not written by pack" : null,
            !Sidecar::isOurs($sidecar) => "$sidecar was not written by pack",
            $this->holdsData() && Sidecar::isStale($sidecar, $this->data)
                => "$this->path was changed after pack wrote its sidecar",
            default => null,
        };
        if ($problem !== null) {
            throw new InvalidArgument("$problem, so it is kept; " . self::FORCE);
        }
    }

    private function holdsData(): bool
    {
        return is_file($this->data) && filesize($this->data) > 0;
    }
}
