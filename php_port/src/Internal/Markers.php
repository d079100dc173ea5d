<?php

declare(strict_types=1);

namespace TokenWindow\Internal;

use TokenWindow\Exception\SpecialToken;
use TokenWindow\Host;

/**
 * An encoding's special tokens, as they stand in text (E5). They may be any strings, and thousands.
 *
 * @internal
 */
final class Markers
{
    public const END_OF_TEXT = '<|endoftext|>';
    private const MODES = ['allow', 'ordinary', 'reject'];
    private const ADVICE = 'set special to "ordinary" to encode it as plain text, or to "allow" for its ID';

    /** @var array<int, string|int> each ID's text; of two names for one ID, the first */
    public readonly array $names;

    /** @var array<string> */
    private readonly array $firstBytes;
    private ?string $regex = null;
    private ?string $neighbours = null;

    /** @param array<string|int, int> $ids */
    public function __construct(public readonly array $ids)
    {
        $this->names = array_flip(array_reverse($ids, true));
        $this->firstBytes = array_unique(substr_replace(array_keys($ids), '', 1));
    }

    public static function checkMode(?string $special): void
    {
        Check::oneOf(self::MODES, 'special', $special ?? 'allow');
    }

    /** A marker's ID. Without a mode only the end of text is obeyed, so no text turns into control IDs unnoticed. */
    public function obey(string $marker, ?string $special): int
    {
        return $special === 'allow' || ($special === null && $marker === self::END_OF_TEXT)
            ? $this->ids[$marker]
            : throw new SpecialToken("the text holds the special token $marker; " . self::ADVICE);
    }

    /** @return list<string> ordinary text and markers in turn, with ordinary text at both ends */
    public function split(string $text): array
    {
        foreach ($this->firstBytes as $byte) {
            if (str_contains($text, $byte)) {
                $this->regex ??= '~(' . Trie::of(array_keys($this->ids)) . ')~';
                return Host::regex(preg_split($this->regex, $text, flags: PREG_SPLIT_DELIM_CAPTURE));
            }
        }
        return [$text];
    }

    /** A pattern for any two characters that stand side by side in a marker. A stream is not cut there. */
    public function neighbours(): string
    {
        if ($this->neighbours === null) {
            $pairs = [];
            foreach (array_keys($this->ids) as $marker) {
                Host::regex(preg_match_all('/(?=(..))/su', (string) $marker, $found));
                $pairs += array_fill_keys($found[1], true);
            }
            $quoted = array_map(static fn (string|int $pair): string => preg_quote("$pair", '~'), array_keys($pairs));
            $this->neighbours = implode('|', [...$quoted, '(*FAIL)']);
        }
        return $this->neighbours;
    }
}
