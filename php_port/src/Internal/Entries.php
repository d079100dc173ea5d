<?php

declare(strict_types=1);

namespace TokenWindow\Internal;

use TokenWindow\Exception\InvalidArgument;
use TokenWindow\Host;

/**
 * Checks instruction entries, and keeps their three fields (I1, I8).
 *
 * @phpstan-type Entry array{instruction: string, input: string, output: string}
 * @internal
 */
final class Entries
{
    private const DEFAULTS = ['instruction' => null, 'input' => '', 'output' => null];

    /** @param array<mixed> $keys */
    public static function checkKeys(array $keys): void
    {
        foreach ($keys as $field => $key) {
            Check::oneOf(array_keys(self::DEFAULTS), 'a field in keys', (string) $field);
            if (!\is_string($key)) {
                throw new InvalidArgument("keys must map \"$field\" to a string, not " . get_debug_type($key));
            }
        }
    }

    /**
     * @param iterable<string|int, mixed> $entries each under its place in a file, or else counted from 1
     * @param array<string, string> $keys
     * @return list<Entry>
     */
    public static function checkAll(iterable $entries, array $keys = []): array
    {
        $checked = [];
        foreach ($entries as $place => $entry) {
            Host::needLists(1, 2 * \count($checked), 'hold this many entries');
            $checked[] = self::check($entry, \is_array($entries) ? 'entry ' . (\count($checked) + 1) : $place, $keys);
        }
        return $checked;
    }

    /**
     * @param array<string, string> $keys
     * @return Entry
     */
    public static function check(mixed $entry, string $place, array $keys = []): array
    {
        if (!\is_array($entry)) {
            throw new InvalidArgument("$place must be an object with an instruction and an output");
        }
        $fields = [];
        foreach (self::DEFAULTS as $field => $default) {
            $key = $keys[$field] ?? $field;
            $value = $entry[$key] ?? $default ?? throw new InvalidArgument("$place: \"$key\" is missing or null");
            $fields[$field] = \is_string($value)
                ? $value
                : throw new InvalidArgument("$place: \"$key\" must be a string, not " . get_debug_type($value));
        }
        // An entry that is in shape already is shared, since a copy would take 376 bytes more.
        return $fields === $entry ? $entry : $fields;
    }
}
