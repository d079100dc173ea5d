<?php

declare(strict_types=1);

namespace TokenWindow\Internal;

use TokenWindow\Exception\InvalidArgument;
use TokenWindow\Exception\InvalidTokenFile;
use TokenWindow\Exception\InvalidUtf8;
use TokenWindow\Exception\TooLarge;
use TokenWindow\Text;
use TokenWindow\TokenFile;

/**
 * The line of JSON beside a token file, which says how to read it (F3).
 *
 * @internal
 */
final class Sidecar
{
    /** Stands in for the sidecar while a pack swaps the files. Readers of every release refuse it. */
    public const PENDING = '{"format":1,"pending":true}' . "\n";

    public static function line(string $encoding, int $width, int $count): string
    {
        $fields = ['format' => TokenFile::FORMAT, 'encoding' => $encoding, 'width' => $width, 'count' => $count];
        return json_encode($fields, JSON_UNESCAPED_SLASHES | JSON_INVALID_UTF8_SUBSTITUTE) . "\n";
    }

    /** A token file's sidecar stands beside the file itself, or else beside the link to it. */
    public static function find(string $tokenFile): ?string
    {
        return current(array_filter([Paths::resolve($tokenFile) . '.json', "$tokenFile.json"], 'file_exists')) ?: null;
    }

    /** @return array{encoding: string, width: int, count: int}|null null for a file that has none */
    public static function of(string $tokenFile): ?array
    {
        $path = self::find($tokenFile);
        return $path === null ? null : self::parse($path) ?? throw new InvalidTokenFile(
            "$path says that a pack is under way, or was stopped: wait for it, or pack again",
        );
    }

    public static function isOurs(string $path): bool
    {
        try {
            self::parse($path);
            return true;
        } catch (InvalidTokenFile) {
            return false;
        }
    }

    /** Whether something else has written the data since. A pack writes the sidecar last. */
    public static function isStale(string $path, string $tokenFile): bool
    {
        $fields = self::parse($path);
        $isNewer = filemtime($tokenFile) > filemtime($path);
        return $fields !== null && ($isNewer || filesize($tokenFile) !== $fields['count'] * $fields['width']);
    }

    /** @return array{encoding: string, width: int, count: int}|null null for the pending marker */
    private static function parse(string $path): ?array
    {
        try {
            $fields = Json::object(Text::read($path), $path);
        } catch (InvalidUtf8 $error) {
            throw new InvalidTokenFile($error->getMessage());
        } catch (InvalidArgument | TooLarge) {
            $fields = null;
        }
        if (!\is_int($fields['format'] ?? null)) {
            throw new InvalidTokenFile("$path is not a sidecar: it must be JSON with a format number");
        }
        if ($fields['format'] !== TokenFile::FORMAT) {
            throw new InvalidTokenFile("$path has format {$fields['format']}; upgrade tokenwindow");
        }
        $hasWidth = \in_array($fields['width'] ?? null, [2, 4], true);
        if ($hasWidth && \is_string($fields['encoding'] ?? null) && \is_int($fields['count'] ?? null)) {
            return $fields;
        }
        return ($fields['pending'] ?? null) === true
            ? null
            : throw new InvalidTokenFile("$path needs an encoding, a count and a width of 2 or 4");
    }
}
