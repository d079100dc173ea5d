<?php

declare(strict_types=1);

namespace TokenWindow\Internal;

use TokenWindow\Host;

/**
 * A head start for merging: a piece begins as whole characters where it can, and not as bytes.
 *
 * A few tokens straddle a character: they hold some of its bytes, and something beside it. Wherever one
 * could occur, that character still begins as bytes. For any other the IDs are the same, because its bytes
 * can only join each other, and a token always ranks after the two that it is joined from.
 *
 * One such token, a space and a first byte, would break up the start of nearly every Russian or Greek word.
 * There the first join is known from the ranks alone: it either makes the character, or gives its first byte
 * to the space, which its last byte can then only follow.
 *
 * @internal
 */
final class Characters
{
    /** At a token's start: the last bytes of a character, and the byte after them. */
    private const STARTS_INSIDE = '/\xFF[\x80-\xBF]+[^\x80-\xBF\xFF]/';

    /** At a token's end: any byte, and then the first bytes of a character. */
    private const ENDS_INSIDE
        = '/[^\xFF][\xC2-\xF4](?:|(?<=[\xE0-\xF4])[\x80-\xBF]|(?<=[\xF0-\xF4])[\x80-\xBF]{2})\xFF/';

    private readonly string $regex;

    /**
     * @param string $tokens every token, each between two bytes FF
     * @param array<string|int, int> $ranks
     */
    public function __construct(string $tokens, array $ranks)
    {
        $firstByte = '(?=[\xC2-\xF4])(?<!(?=' . self::anyFound(self::ENDS_INSIDE, $tokens) . ').).';
        $laterByte = '(?=[\x80-\xBF])(?!' . self::anyFound(self::STARTS_INSIDE, $tokens) . ').';
        [$alone, $withSpace] = self::wordStarts($ranks);
        $start = "\\A (?=$withSpace).|(?<=\\A )(?=$alone).";
        $this->regex = "~(?:$firstByte|$start)(?:$laterByte)++(?![\\x80-\\xBF])|.~sA";
    }

    /** @return list<string> characters and single bytes; for a piece of one character, its bytes */
    public function split(string $piece): array
    {
        return Host::regex(\preg_match_all($this->regex, $piece, $parts)) > 1 ? $parts[0] : \str_split($piece);
    }

    /**
     * @param array<string|int, int> $ranks
     * @return array{string, string} patterns for the two-byte characters that form alone, and with the space
     */
    private static function wordStarts(array $ranks): array
    {
        $alone = $withSpace = [];
        foreach (range(0x80, 0x7FF) as $code) {
            $character = \chr(0xC0 | $code >> 6) . \chr(0x80 | $code & 0x3F);
            if (($ranks[$character] ?? \PHP_INT_MAX) < ($ranks[" $character[0]"] ?? \PHP_INT_MAX)) {
                $alone[] = $character;
            } elseif (isset($ranks[" $character[0]"], $ranks[" $character"])) {
                $withSpace[] = $character;
            }
        }
        return [Trie::of($alone), Trie::of($withSpace)];
    }

    private static function anyFound(string $regex, string $tokens): string
    {
        Host::regex(preg_match_all($regex, $tokens, $found));
        return Trie::of(array_values(array_unique(str_replace("\xFF", '', $found[0]))));
    }
}
