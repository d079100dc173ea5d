<?php

declare(strict_types=1);

namespace TokenWindow;

use TokenWindow\Exception\InvalidArgument;
use TokenWindow\Exception\InvalidTokenFile;
use TokenWindow\Internal\Check;
use TokenWindow\Internal\Layout;
use TokenWindow\Internal\Megatron;
use TokenWindow\Internal\Misreads;
use TokenWindow\Internal\OpenFile;
use TokenWindow\Internal\Sidecar;

/** IDs on disk, opened without being loaded. It and its parts can be forked and serialised (F1 to F3). */
final class TokenFile implements Tokens
{
    public const FORMAT = 1;

    public readonly string $path;
    public readonly ?string $encoding;
    public readonly int $width;

    /** @var 'bare'|'llm.c'|'npy'|'megatron' */
    public readonly string $layout;

    private readonly OpenFile $file;
    private readonly Layout $stored;
    private int $first = 0;
    private int $count;

    /**
     * @param int|null $width the bytes to an ID in a file with no sidecar, header or index. Without it such a file
     *     is read at 2, or refused if it looks wider.
     * @param bool $specOnly keeps to the spec's three layouts and two widths, and takes any other file for bare IDs
     */
    public function __construct(string $path, ?int $width = null, bool $specOnly = false)
    {
        $widths = $specOnly ? [2, 4] : [2, 4, 8];
        if (!\in_array($width ?? 2, $widths, true)) {
            throw new InvalidArgument('width must be one of ' . implode(', ', $widths) . ", not $width");
        }
        $this->path = $path = $specOnly ? $path : Megatron::dataPath($path);
        // The sidecar belongs to the data only if no pack has replaced the data in between.
        $this->file = $file = new OpenFile($path);
        $sidecar = Sidecar::of($path);
        if (!$file->isCurrent()) {
            throw new InvalidTokenFile("$path was packed again while it was being opened; open it anew");
        }
        $this->encoding = $sidecar['encoding'] ?? null;
        // A file with our sidecar is bare, even if its first IDs spell a magic number.
        $this->stored = $sidecar === null
            ? self::withoutSidecar($file, $width, $specOnly)
            : new Layout($sidecar['width'], $sidecar['count']);
        [$this->layout, $this->width, $this->count] = [$this->stored->name, $this->stored->width, $this->stored->count];
        if ($width !== null && $width !== $this->width) {
            throw new InvalidArgument("$path has width $this->width by its sidecar or header, not $width");
        }
        $size = $file->size - $this->stored->offset;
        if ($size !== $this->count * $this->width) {
            throw new InvalidTokenFile(
                "$path has $size bytes of IDs, which is not $this->count IDs of $this->width bytes: "
                . 'it was cut short or changed; pack it again',
            );
        }
    }

    public function count(): int
    {
        return $this->count;
    }

    public function slice(int $start, int $length): array
    {
        Check::span($start, $length, $this->count);
        Host::needLists(3, $length, 'hold these IDs in an array; see part()');
        $offset = $this->stored->offset + ($this->first + $start) * $this->width;
        return $this->stored->unpack($this->file->read($offset, $length * $this->width), $this->path);
    }

    public function part(int $start, int $length): self
    {
        Check::span($start, $length, $this->count);
        $part = clone $this;
        $part->first += $start;
        $part->count = $length;
        return $part;
    }

    private static function withoutSidecar(OpenFile $file, ?int $width, bool $specOnly): Layout
    {
        $stated = ($specOnly ? null : Megatron::layout($file)) ?? Layout::ofHeader($file);
        if ($stated === null && !$specOnly) {
            Misreads::refuse($file, $width);
        }
        return $stated ?? new Layout($width ??= 2, intdiv($file->size + $width - 1, $width));
    }
}
