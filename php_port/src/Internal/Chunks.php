<?php

declare(strict_types=1);

namespace TokenWindow\Internal;

use Generator;
use TokenWindow\Host;
use TokenWindow\Text;

/**
 * Cuts a stream of text only where every encoding ends a piece anyway, and never inside a marker (F4).
 *
 * @internal
 */
final class Chunks
{
    private const MAX_UNBROKEN_BYTES = 1 << 22;

    /** Finds a cut in most text, and spares compiling the Unicode classes a second time. */
    private const COMMON_CUT = '[!-\x7E] ';
    private const ANY_CUT = '[^{space}] |[{letter}][^{letter}{mark}\'|_]|[{number}][^{number}]';

    private ?string $commonCut = null;
    private ?string $anyCut = null;

    public function __construct(private readonly Markers $markers)
    {
    }

    /** @return iterable<string> */
    public function ofText(string $text): iterable
    {
        $blocks = Utf8::blocks($text, Text::BLOCK_BYTES);
        return \strlen($text) > Text::BLOCK_BYTES ? $this->safe($blocks, PHP_INT_MAX) : [$text];
    }

    /**
     * @param (callable(int): mixed)|null $progress
     * @return iterable<string>
     */
    public function ofFile(string $path, ?callable $progress): iterable
    {
        return $this->ofStream(Text::stream($path, $progress));
    }

    /**
     * @param iterable<string> $blocks of whole characters
     * @return iterable<string>
     */
    public function ofStream(iterable $blocks): iterable
    {
        return $this->safe($blocks, self::MAX_UNBROKEN_BYTES);
    }

    /**
     * @param iterable<string> $blocks of whole characters
     * @return Generator<string> chunks whose IDs, put end to end, are the IDs of the whole
     */
    private function safe(iterable $blocks, int $maxUnbrokenBytes): Generator
    {
        $pending = '';
        foreach ($blocks as $block) {
            // A cut may fall between the blocks, so the search starts one character back.
            $searched = Utf8::startOf($pending, max(0, \strlen($pending) - 1));
            Host::needMemory(2 * \strlen($pending), 'hold this much text with no break');
            $pending .= $block;
            $cut = $this->lastCut(substr($pending, $searched));
            if ($cut !== null) {
                yield substr($pending, 0, $searched + $cut);
                $pending = substr($pending, $searched + $cut);
            }
            Check::limit($maxUnbrokenBytes, 'the length in bytes of text with no break', \strlen($pending));
        }
        yield $pending;
    }

    private function lastCut(string $text): ?int
    {
        $found = Host::regex(preg_match($this->commonCut ??= "~{$this->upTo(self::COMMON_CUT)}~s", $text, $match))
            || Host::regex(preg_match($this->anyCut ??= Tables::regex($this->upTo(self::ANY_CUT)), $text, $match));
        return $found ? \strlen($match[0]) : null;
    }

    /** A pattern for the text up to the middle of the last such pair of characters that no marker holds. */
    private function upTo(string $pair): string
    {
        return "\\A.*(?=$pair)(?!{$this->markers->neighbours()}).";
    }
}
