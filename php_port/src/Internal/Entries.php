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
    private const NAMES_AN_INPUT = '/^(input|context)s?([ _]?text)?$/D';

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
    public static function checkAll(iterable $entries, array $keys, bool $checkKeys): array
    {
        [$checked, $hasInputKey] = [[], !isset($keys['input'])];
        foreach ($entries as $place => $entry) {
            Host::needLists(1, 2 * \count($checked), 'hold this many entries');
            $place = \is_array($entries) ? 'entry ' . (\count($checked) + 1) : $place;
            $checked[] = $fields = self::check($entry, $place, $keys);
            $hasInputKey = $hasInputKey || \array_key_exists($keys['input'], $entry);
            if ($checkKeys && $fields['input'] === '') {
                self::refuseUnreadInput($entry, $place, $keys);
            }
        }
        if ($checkKeys && $checked !== [] && !$hasInputKey) {
            throw new InvalidArgument("no entry has the key \"$keys[input]\"; the last has " . self::listed($entry));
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
            $value = $entry[$key] ?? $default ?? throw new InvalidArgument(
                "$place: \"$key\" is "
                . (\array_key_exists($key, $entry) ? 'null' : 'missing; it has ' . self::listed($entry)),
            );
            $fields[$field] = \is_string($value)
                ? $value
                : throw new InvalidArgument("$place: \"$key\" must be a string, not " . get_debug_type($value));
        }
        // An entry that is in shape already is shared, since a copy would take 376 bytes more.
        return $fields === $entry ? $entry : $fields;
    }

    /**
     * An input may be missing, so a slip in its key would drop it in silence.
     *
     * @param array<mixed> $entry
     * @param array<string, string> $keys
     */
    private static function refuseUnreadInput(array $entry, string $place, array $keys): void
    {
        $read = $keys + array_combine(array_keys(self::DEFAULTS), array_keys(self::DEFAULTS));
        foreach (array_diff_key($entry, array_flip($read)) as $key => $value) {
            $name = strtolower(trim((string) $key));
            $isInput = $name === strtolower($read['input']) || Host::regex(preg_match(self::NAMES_AN_INPUT, $name));
            if ($isInput && \is_string($value) && $value !== '') {
                throw new InvalidArgument(
                    "$place has no input under \"$read[input]\", and its \"$key\" would be left out. To read that, "
                    . "give Instructions::read() the keys ['input' => '$key']; to leave it out, say checkKeys: false",
                );
            }
        }
    }

    /** @param array<mixed> $entry */
    private static function listed(array $entry): string
    {
        $quoted = static fn (string|int $key): string => json_encode(substr("$key", 0, 40), JSON_INVALID_UTF8_IGNORE);
        return implode(', ', array_map($quoted, \array_slice(array_keys($entry), 0, 10))) ?: 'no keys';
    }
}
