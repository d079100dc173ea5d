<?php

declare(strict_types=1);

namespace TokenWindow\Internal;

use TokenWindow\Host;

/**
 * Cuts a piece into a few characters at a time, which recur far more often than whole words do.
 *
 * A seam is the start of a character beyond ASCII, where no token holds the two bytes that meet there.
 * No join can cross it, so the two sides merge apart into the same IDs.
 *
 * @internal
 */
final class Seams
{
    /** A character's first byte, with the byte before it in the same token. */
    private const JOINT = '/(?<=([^\xFF]))[\xC2-\xF4]/';

    /** GPT-2's tokens have 510 joints. With cl100k's 4,056, seams are too rare to pay. */
    private const MOST_JOINTS = 1000;

    private function __construct(private readonly string $regex)
    {
    }

    /** @param string $tokens every token, each between two bytes FF */
    public static function ifCommon(string $tokens): ?self
    {
        // Splitting stops at its limit, where counting would go on through the whole vocabulary.
        if (isset(Host::regex(preg_split(self::JOINT, $tokens, self::MOST_JOINTS + 2))[self::MOST_JOINTS + 1])) {
            return null;
        }
        Host::regex(preg_match_all(self::JOINT, $tokens, $joints, PREG_SET_ORDER));
        $heldAfter = [];
        foreach ($joints as [$first, $before]) {
            $heldAfter[$first] = ($heldAfter[$first] ?? '') . preg_quote($before, '~');
        }
        $noSeam = '[\x00-\xBF]++';
        foreach ($heldAfter as $first => $bytes) {
            $noSeam .= "|$first(?<=[$bytes].)";
        }
        return new self("~.(?:$noSeam)*+~sA");
    }

    /** @return list<string>|null null if the piece has no seam */
    public function cut(string $piece): ?array
    {
        return Host::regex(\preg_match_all($this->regex, $piece, $stretches)) > 1 ? $stretches[0] : null;
    }
}
