<?php

declare(strict_types=1);

namespace TokenWindow\Internal;

use TokenWindow\Exception\InvalidTokenFile;

/**
 * Signs that a file with no sidecar or header is not the flat list of IDs that it is taken for.
 *
 * They look at its first bytes only, so a file of any size opens in the same time. Python's misreads.py has the same.
 *
 * @internal
 */
final class Misreads
{
    private const HEAD_BYTES = 8192;
    private const ENOUGH = 16;

    /** No vocabulary in use has 8 * 65,536 tokens, so an ID's upper two bytes are less. */
    private const UPPER_HALF = 8;

    /** Each is long enough that no real list of IDs starts with it. */
    private const SIGNATURES = [
        'a Git LFS pointer (`git lfs pull` fetches the data)' => 'version https://git-lfs',
        'a Megatron index, with no .bin file beside it' => 'MMIDIDX\0\0',
        'a safetensors file' => '.{4}\0{4}\{\s*"',
        'a file from torch.save' => 'PK\x03\x04.{26,300}data\.pkl|\x80\x02\x8a\x0a\x6c\xfc\x9c\x46',
        'a .npz archive' => 'PK\x03\x04.{26,300}\.npy',
        'a ZIP archive' => 'PK\x03\x04.\0',
        'a pickle' => '\x80[\x04\x05]\x95.{4}\0{4}',
        'an Arrow file' => 'ARROW1|\xff{4}.{3}\0.\0{3}',
        'a Parquet file' => 'PAR1\x15',
        'an HDF5 file' => '\x89HDF\r\n',
        "a chunk of litgpt's PackedDataset" => 'LITPKDS',
        'compressed with gzip' => '\x1f\x8b\x08[\0-\x1f].{4}[\0\x02\x04][\0-\x0d\xff]',
        'compressed with zstd' => '\x28\xb5\x2f\xfd',
        'compressed with xz' => '\xfd7zXZ\0',
        'compressed with bzip2' => 'BZh[1-9]1AY&SY',
    ];

    /** A caller who gives the width is believed, unless the file names another format. */
    public static function refuse(OpenFile $file, ?int $width): void
    {
        $head = $file->read(0, min($file->size, self::HEAD_BYTES));
        $kind = self::foreignFormat($head, $file->size);
        $problem = match (true) {
            $kind !== null => "is $kind, and not a flat list of IDs",
            $width !== null => null,
            self::looksLikeText($head) => 'looks like text, not IDs; `pack` makes a token file of it',
            ($found = self::apparentWidth($head)) !== 2 => "has no sidecar, and looks like $found bytes to an ID; "
                . "give width: $found, or 2 if it is not",
            default => null,
        };
        if ($problem !== null) {
            throw new InvalidTokenFile("$file->path $problem");
        }
    }

    private static function foreignFormat(string $head, int $size): ?string
    {
        foreach (self::SIGNATURES as $name => $signature) {
            if (preg_match("~$signature~sA", $head)) {
                return $name;
            }
        }
        return self::isLitdata($head, $size) ? 'a litdata chunk' : null;
    }

    /** It starts with a count of items, each one's offset, and then the file's size. */
    private static function isLitdata(string $head, int $size): bool
    {
        [1 => $items, 2 => $first] = unpack('V2', str_pad($head, 8, "\0"));
        if ($items === 0 || $first !== 4 * ($items + 2)) {
            return false;
        }
        $offsets = $sorted = \array_slice(unpack('V*', $head), 1, $items + 1);
        sort($sorted);
        return $offsets === $sorted && (end($offsets) === $size || (\count($offsets) <= $items && $first < $size));
    }

    private static function looksLikeText(string $head): bool
    {
        $text = preg_replace('/(?:\xEF\xBF\xBD)+\z/', '', Utf8::repair($head));
        return Utf8::length($text) >= self::ENOUGH && !preg_match('/[\0-\x08\x0B\x0C\x0E-\x1F]|\xEF\xBF\xBD/', $text);
    }

    /** 8 or 4 if the upper bytes of IDs that wide are empty or nearly so, and otherwise 2. */
    private static function apparentWidth(string $head): int
    {
        $quarters = [[0], [0], [0], [0]]; // each ID's four pairs of bytes, if it has eight
        $large = 0;
        foreach ($halves = array_values(unpack('v*', $head)) as $at => $half) {
            $quarters[$at % 4][] = $half;
            $large += (int) ($half >= self::UPPER_HALF);
        }
        [$first, $second, $third, $fourth] = array_map('max', $quarters);
        return match (true) {
            \count($halves) < 4, $first + $third === 0, max($second, $fourth) >= self::UPPER_HALF => 2,
            \count($halves) >= 8 && $third + $fourth === 0 => 8,
            // With a vocabulary of a few tokens, every ID is small at 2 bytes too.
            $large >= min(self::ENOUGH, ceil(\count($halves) / 2) / 2), $second + $fourth === 0 => 4,
            default => 2,
        };
    }
}
