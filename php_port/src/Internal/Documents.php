<?php

declare(strict_types=1);

namespace TokenWindow\Internal;

use Generator;
use TokenWindow\Exception\InvalidArgument;
use TokenWindow\Text;

/**
 * The documents that Pack reads. Each is a string or a stream of blocks, under the place that a message gives for it.
 *
 * @internal
 */
final class Documents
{
    private const HEAD = 4096;
    private const STRING = '"((?:[^"\\\\\n]|\\\\.)*+)"';
    private const JSON_START = '/[\s\[]*\{\s*' . self::STRING . '\s*:|\s*\[\s*' . self::STRING . '\s*[,\]]/A';

    /**
     * @param list<string> $paths
     * @return Generator<string, Generator<string>>
     */
    public static function ofFiles(array $paths, bool $asText, ?callable $progress, ?callable $warn): Generator
    {
        foreach ($paths as $path) {
            [$name, $blocks] = [Paths::name($path), Text::stream($path, $progress, $asText)];
            yield $name => $asText ? self::watchedForNul($blocks, $name, $warn) : self::unlessJson($blocks, $name);
        }
    }

    /**
     * @param list<string> $paths
     * @return Generator<string, string>
     */
    public static function ofField(array $paths, string $field, ?callable $progress): Generator
    {
        foreach ($paths as $path) {
            foreach (Json::lines(Text::stream($path, $progress), Paths::name($path)) as $place => $line) {
                yield $place => \is_string($line[$field] ?? null)
                    ? $line[$field]
                    : throw new InvalidArgument(
                        "$place has no string under \"$field\"; its keys: " . self::listed(array_keys($line)),
                    );
            }
        }
    }

    /**
     * @param iterable<string> $texts
     * @return Generator<string, string>
     */
    public static function ofTexts(iterable $texts, ?callable $warn): Generator
    {
        $number = 0;
        foreach ($texts as $text) {
            $place = 'document ' . ++$number;
            if (!\is_string($text)) {
                throw new InvalidArgument("$place must be a string, not " . get_debug_type($text));
            }
            self::warnOfNul($text, $place, $warn);
            yield $place => $text;
        }
    }

    /**
     * @param Generator<string> $blocks
     * @return Generator<string>
     */
    private static function unlessJson(Generator $blocks, string $name): Generator
    {
        for ($start = ''; Utf8::length($start) < self::HEAD && $blocks->valid(); $blocks->next()) {
            $start .= $blocks->current();
        }
        $head = Utf8::length($start) > self::HEAD ? substr($start, 0, Utf8::advance($start, 0, self::HEAD)) : $start;
        $isNamedJson = preg_match('/\.(json|jsonl|ndjson)\z/i', $name) && trim($head) !== '';
        if ($isNamedJson || preg_match(self::JSON_START, $head)) {
            preg_match_all('/' . self::STRING . '\s*(:?)/', $head, $strings);
            $keys = self::listed(array_intersect_key($strings[1], array_filter($strings[2])));
            throw new InvalidArgument(
                "$name is JSON (its keys: $keys); for JSON Lines, name the key of the text with --field, "
                . 'or pack the file as it is with --as-text (in code, asText: true)',
            );
        }
        yield $start;
        for (; $blocks->valid(); $blocks->next()) {
            yield $blocks->current();
        }
    }

    /**
     * @param Generator<string> $blocks
     * @return Generator<string>
     */
    private static function watchedForNul(Generator $blocks, string $name, ?callable $warn): Generator
    {
        foreach ($blocks as $block) {
            self::warnOfNul($block, $name, $warn);
            yield $block;
        }
    }

    /** Once is enough, so $warn is then null. */
    private static function warnOfNul(string $text, string $place, ?callable &$warn): void
    {
        if ($warn !== null && str_contains($text, "\0")) {
            $warn("$place holds NUL characters; if it is UTF-16, save it as UTF-8");
            $warn = null;
        }
    }

    /** @param array<string|int> $keys */
    private static function listed(array $keys): string
    {
        $list = implode(', ', \array_slice(array_unique($keys), 0, 10));
        return $list === '' ? 'none' : substr($list, 0, Utf8::startOf($list, 200));
    }
}
