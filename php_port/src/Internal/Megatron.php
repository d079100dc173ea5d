<?php

declare(strict_types=1);

namespace TokenWindow\Internal;

use TokenWindow\Exception\InvalidTokenFile;

/**
 * Megatron-LM's pair of files: the IDs in NAME.bin, and their type and sequences in NAME.idx.
 *
 * After its header the index has each sequence's length (int32), each one's byte offset in the data (int64),
 * the sequence at which each document ends (int64), and perhaps a byte for each sequence.
 *
 * @internal
 */
final class Megatron
{
    private const MAGIC = "MMIDIDX\0\0";
    private const HEADER_BYTES = 34;

    /** Each type's width, and whether it is signed. 6 and 7 are floats. */
    private const TYPES = [1 => [1, false], [1, true], [2, true], [4, true], [8, true], 8 => [2, false]];

    /** The .bin file, given either of the pair. */
    public static function dataPath(string $path): string
    {
        $data = substr($path, 0, -4) . '.bin';
        return str_ends_with($path, '.idx') && file_exists($data) && self::index($path) !== null ? $data : $path;
    }

    /** Null for a file with no index beside it, or beside the file that it links to. */
    public static function layout(OpenFile $data): ?Layout
    {
        foreach ([$data->path, Paths::resolve($data->path)] as $path) {
            $index = str_ends_with($path, '.bin') ? self::index(substr($path, 0, -4) . '.idx') : null;
            if ($index !== null) {
                return self::read($index, $data);
            }
        }
        return null;
    }

    private static function index(string $path): ?OpenFile
    {
        $file = is_file($path) ? new OpenFile($path) : null;
        return $file?->read(0, min($file->size, \strlen(self::MAGIC))) === self::MAGIC ? $file : null;
    }

    private static function read(OpenFile $index, OpenFile $data): Layout
    {
        $start = str_pad($index->read(0, min($index->size, self::HEADER_BYTES)), self::HEADER_BYTES, "\0");
        [$version, $type, $count, $ends] = array_values(unpack('Pversion/Ctype/Pcount/Pends', $start, 9));
        $rest = $index->size - self::HEADER_BYTES - 12 * $count - 8 * $ends;
        if ($version !== 1 || min($count, $ends) < 0 || !\in_array($rest, [0, $count], true)) {
            throw new InvalidTokenFile("$index->path is a Megatron index that is cut short, or not of version 1");
        }
        [$width, $isSigned] = self::TYPES[$type]
            ?? throw new InvalidTokenFile("$index->path is a Megatron index of data that is not integers");
        $end = $count === 0 ? 0 : unpack('P', $index->read(self::HEADER_BYTES + 12 * $count - 8, 8))[1]
            + $width * unpack('V', $index->read(self::HEADER_BYTES + 4 * $count - 4, 4))[1];
        if ($end !== $data->size) {
            throw new InvalidTokenFile(
                "$data->path has $data->size bytes, but the last sequence of its Megatron index, "
                . basename($index->path) . ", ends at $end: one was cut short or changed",
            );
        }
        return new Layout($width, intdiv($data->size, $width), 'megatron', 0, $isSigned);
    }
}
