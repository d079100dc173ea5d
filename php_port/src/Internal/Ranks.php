<?php

declare(strict_types=1);

namespace TokenWindow\Internal;

use TokenWindow\Exception\MissingVocabulary;
use TokenWindow\Host;

/**
 * A ranks file, read once however many encodings use it (V2, V3).
 *
 * @internal
 * @phpstan-type Source array{file: string, sha256: string, crc32?: int, url?: string}
 */
final class Ranks
{
    private const COMMON_TOKENS = 2048;
    private const EMBEDDED_SEPARATOR = "\xFF\xFE";

    /** OpenAI's own file of the ranks that the embedded table holds. */
    private const R50K_SHA256 = '306cd27f03c1a714eca7108e03d66b7dc042abe8c258b44c199a7ed9838dd930';

    /** @var array<string, self> */
    private static array $loaded = [];

    /** @var array<int, string|int>|null */
    private ?array $tokens = null;
    private Seams|Characters|null $shortcut = null;

    /** @param array<string|int, int> $byToken PHP turns a key such as "10" into an integer */
    private function __construct(public readonly array $byToken, public readonly int $largest)
    {
    }

    /** @param Source $source */
    public static function load(array $source, string $path): self
    {
        return self::$loaded["{$source['sha256']} $path"] ??= self::read($source, $path);
    }

    /** @param Source $source */
    public static function find(array $source): string
    {
        if (!isset($source['url'])) {
            return Tables::FOLDER . "/{$source['file']}";
        }
        $data = self::variable('TOKENWINDOW_DATA');
        if ($data !== '' && is_file("$data/{$source['file']}")) {
            return "$data/{$source['file']}";
        }
        $cache = self::variable('XDG_CACHE_HOME')
            ?: (self::variable('HOME') ?: self::variable('USERPROFILE')) . '/.cache';
        return "$cache/tokenwindow/{$source['file']}";
    }

    /** @return array<int, string|int> each rank's bytes */
    public function tokens(): array
    {
        if ($this->tokens === null) {
            Host::needMemory(1.5 * self::tableBytes(\count($this->byToken)), 'look tokens up by their IDs');
            $this->tokens = array_flip($this->byToken);
        }
        return $this->tokens;
    }

    /** Whichever way of merging text beyond ASCII is the quicker with these tokens. */
    public function shortcut(): Seams|Characters
    {
        if ($this->shortcut === null) {
            Host::needMemory(self::tableBytes(\count($this->byToken)), 'list the tokens');
            // No text holds the byte FF.
            $tokens = "\xFF" . implode("\xFF", array_keys($this->byToken)) . "\xFF";
            $this->shortcut = Seams::ifCommon($tokens) ?? new Characters($tokens, $this->byToken);
        }
        return $this->shortcut;
    }

    /** Some hosts disable getenv(). */
    private static function variable(string $name): string
    {
        return (string) (\function_exists('getenv') ? getenv($name) : $_SERVER[$name] ?? '');
    }

    /** @param Source $source */
    private static function read(array $source, string $path): self
    {
        $advice = match (true) {
            isset($source['url']) => "run tokenwindow-fetch, or save {$source['url']} as $path",
            $path === self::find($source) => 'reinstall tokenwindow',
            default => "give OpenAI's r50k_base.tiktoken, or no path, since this one is built in",
        };
        if (!is_file($path)) {
            throw new MissingVocabulary("the vocabulary {$source['file']} is missing: $advice");
        }
        Host::needMemory(filesize($path), "read $path");
        $content = Host::file($path, static fn (): mixed => file_get_contents($path));
        // The embedded table can only be damaged by accident, and SHA-256 would slow every start by half.
        $embedded = !isset($source['url']) && crc32($content) === $source['crc32'];
        $digest = isset($source['url']) ? $source['sha256'] : self::R50K_SHA256;
        if (!$embedded && hash('sha256', $content) !== $digest) {
            throw new MissingVocabulary("$path has the wrong digest: $advice");
        }
        return self::parse($content, $embedded, $source['file']);
    }

    private static function parse(string $content, bool $embedded, string $name): self
    {
        // A token takes about 8 bytes of the embedded file or 17 of a .tiktoken file, and 36 as a string.
        $count = intdiv(\strlen($content), $embedded ? 8 : 16);
        Host::needMemory(36 * $count + 1.5 * self::tableBytes($count), "load $name");
        if ($embedded) {
            $ranks = array_flip(explode(self::EMBEDDED_SEPARATOR, $content));
            self::putCommonFirst($ranks);
            return new self($ranks, \count($ranks) - 1);
        }
        $ranks = [];
        for ($token = strtok($content, ' '); $token !== false; $token = strtok(' ')) {
            $ranks[base64_decode($token)] = (int) strtok("\n");
        }
        self::putCommonFirst($ranks);
        return new self($ranks, max($ranks));
    }

    /**
     * PHP looks at a slot's newest key first, so the commonest tokens are put in again, rarer ones first.
     *
     * @param array<string|int, int> $ranks
     */
    private static function putCommonFirst(array &$ranks): void
    {
        foreach (array_reverse(\array_slice($ranks, 0, self::COMMON_TOKENS, true), true) as $token => $rank) {
            unset($ranks[$token]);
            $ranks[$token] = $rank;
        }
    }

    /** An array with keys has 40 bytes for each slot, and a power of two of slots. */
    private static function tableBytes(int $count): int
    {
        return 40 * 2 ** \strlen(decbin($count));
    }
}
