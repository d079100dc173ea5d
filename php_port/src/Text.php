<?php

declare(strict_types=1);

namespace TokenWindow;

use Generator;
use TokenWindow\Exception\InvalidArgument;
use TokenWindow\Exception\InvalidUtf8;
use TokenWindow\Internal\Paths;
use TokenWindow\Internal\Utf8;

/** Reading: a file's bytes become text, whole or as a stream (R1 to R4). */
final class Text
{
    public const BLOCK_BYTES = 8192;
    private const BYTE_ORDER_MARK = "\u{FEFF}";

    /**
     * A UTF-8 file's text, without a leading BOM, and with LF for every line end.
     *
     * @param (callable(int): mixed)|null $progress is told how many more bytes have been read
     * @param bool $allowNul a NUL is otherwise refused, since UTF-16 with no BOM can pass for UTF-8
     */
    public static function read(string $path, ?callable $progress = null, bool $allowNul = false): string
    {
        $work = 'read ' . Paths::name($path) . '; see Tokenizer::encodeFile()';
        Host::needMemory(is_file($path) ? 2 * filesize($path) : 0, $work);
        $text = '';
        foreach (self::stream($path, $progress, $allowNul) as $block) {
            Host::needMemory(\strlen($text), $work); // a pipe has no size to ask for
            $text .= $block;
        }
        return $text;
    }

    /**
     * The same text, in blocks of whole characters.
     *
     * @param (callable(int): mixed)|null $progress is told how many bytes each block took
     * @return Generator<string>
     */
    public static function stream(string $path, ?callable $progress = null, bool $allowNul = false): Generator
    {
        [$file, $name] = [Paths::open($path), Paths::name($path)];
        $offset = 0;
        $held = '';
        do {
            $fresh = Host::file($name, static fn (): mixed => fread($file, self::BLOCK_BYTES));
            $bytes = $held . $fresh;
            $end = $fresh === '' ? \strlen($bytes) : self::settledLength($bytes);
            [$block, $held] = [substr($bytes, 0, $end), substr($bytes, $end)];

            $error = Utf8::firstError($block);
            if ($error !== null) {
                $offset += $error;
                throw new InvalidUtf8("$name is not UTF-8 at byte $offset; save it as UTF-8");
            }
            if (!$allowNul && str_contains($block, "\0")) {
                throw new InvalidArgument("$name holds NUL bytes, so it is UTF-16 or is not text; save it as UTF-8");
            }
            if ($offset === 0 && str_starts_with($block, self::BYTE_ORDER_MARK)) {
                $block = substr($block, \strlen(self::BYTE_ORDER_MARK));
            }
            $offset += $end;
            yield str_replace(["\r\n", "\r"], "\n", $block);
            if ($progress !== null) {
                $progress(\strlen($fresh));
            }
        } while ($fresh !== '');
    }

    /** The last character may be incomplete, so it waits for the next block. CR LF stays together. */
    private static function settledLength(string $bytes): int
    {
        $last = \strlen($bytes) - 1;
        if (str_ends_with($bytes, "\r\n")) {
            return $last + 1;
        }
        $start = Utf8::startOf($bytes, $last);
        return \ord($bytes[$start]) >= 0xC0 ? $start : $last;
    }
}
