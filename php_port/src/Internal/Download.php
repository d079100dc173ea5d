<?php

declare(strict_types=1);

namespace TokenWindow\Internal;

use TokenWindow\Exception\MissingVocabulary;
use TokenWindow\Host;

/**
 * Fetching a file whose digest is known.
 *
 * @internal
 */
final class Download
{
    /** The largest vocabulary has 3.6 MB. */
    private const MAX_BYTES = 8 << 20;

    /** The path gets the whole of the right file, or is left as it was. */
    public static function save(string $url, string $sha256, string $path): void
    {
        if (is_file($path) && hash_file('sha256', $path) === $sha256) {
            return;
        }
        $content = Host::file($url, static fn (): mixed => file_get_contents($url, length: self::MAX_BYTES));
        if (hash('sha256', $content) !== $sha256) {
            throw new MissingVocabulary("$url gave a file with the wrong SHA-256, so nothing was saved");
        }
        Host::attempt(static fn (): bool => mkdir(\dirname($path), recursive: true)); // it may be there
        $draft = new Draft($path, "$path." . bin2hex(random_bytes(6)));
        try {
            $draft->write([$content]);
            $draft->publish();
        } finally {
            $draft->tidy();
        }
    }
}
