<?php

declare(strict_types=1);

namespace TokenWindow;

use TokenWindow\Exception\InvalidArgument;
use TokenWindow\Exception\UnknownToken;
use TokenWindow\Internal\Download;
use TokenWindow\Internal\Markers;
use TokenWindow\Internal\Pattern;
use TokenWindow\Internal\Ranks;
use TokenWindow\Internal\Tables;

/**
 * The data that makes an encoding: its pattern, ranks and special tokens (V1 to V3, V5).
 *
 * @phpstan-type Row array{file: string, sha256: string, crc32?: int, url?: string,
 *     pattern: list<string>, special_tokens: array<string, int>, reserved?: list<array{int, int}>}
 */
final class Encoding
{
    private const IDS_BETWEEN_CHECKS = 4096;

    /** @var array<string, self> */
    private static array $loaded = [];

    /** @var array<string|int, int> PHP turns a key such as "10" into an integer */
    public readonly array $ranks;

    /** @var array<string, int> */
    public readonly array $specialTokens;

    public readonly int $largestId;

    /** @var array<int, string|int>|null */
    private ?array $tokens = null;

    private function __construct(
        private readonly string $name,
        public readonly Pattern $pattern,
        public readonly Ranks $ranksFile,
        public readonly Markers $markers,
    ) {
        $this->ranks = $ranksFile->byToken;
        $this->specialTokens = $markers->ids;
        $this->largestId = max([$ranksFile->largest, ...array_values($markers->ids)]);
    }

    public static function load(string $name, ?string $vocabulary = null): self
    {
        $row = self::row($name);
        $path = $vocabulary ?? Ranks::find($row);
        return self::$loaded["$name $path"] ??= new self(
            $name,
            new Pattern(implode('|', $row['pattern'])),
            Ranks::load($row, $path),
            self::markersOf($name),
        );
    }

    /**
     * Downloads a vocabulary to where it is looked for, unless it is there. Nothing else uses the network.
     *
     * @param string|null $url a mirror of the file, in place of OpenAI's address
     * @return string the file's path
     */
    public static function fetch(string $name, ?string $url = null): string
    {
        $row = self::row($name);
        $path = Ranks::find($row);
        if (isset($row['url'])) {
            Download::save($url ?? $row['url'], $row['sha256'], $path);
        }
        return $path;
    }

    /** @return list<string> the encodings whose vocabulary is on this machine */
    public static function available(): array
    {
        $isHere = static fn (string $name): bool => is_file(Ranks::find(self::row($name)));
        return array_values(array_filter(array_keys(Tables::get('encodings')), $isHere));
    }

    /** @return array<int, string|int> each ID's bytes, special tokens included */
    public function tokens(): array
    {
        return $this->tokens ??= $this->ranksFile->tokens() + $this->markers->names;
    }

    /**
     * @internal
     * @param list<int> $tokens
     */
    public function bytesOf(array $tokens): string
    {
        $bytesOf = $this->ranksFile->tokens();
        $bytes = '';
        foreach ($tokens as $position => $token) {
            if ($position % self::IDS_BETWEEN_CHECKS === 0 && $position > 0) {
                Host::needMemory(2 * \strlen($bytes), 'decode this many IDs');
            }
            $bytes .= $bytesOf[$token]
                ?? $this->markers->names[$token]
                ?? throw new UnknownToken("ID $token at position $position is not in $this->name");
        }
        return $bytes;
    }

    /** @internal */
    public static function markersOf(string $name): Markers
    {
        $row = self::row($name);
        $markers = $row['special_tokens'];
        foreach ($row['reserved'] ?? [] as [$first, $last]) {
            foreach (range($first, $last) as $id) {
                $markers["<|reserved_$id|>"] = $id;
            }
        }
        return new Markers($markers);
    }

    /** @return Row */
    private static function row(string $name): array
    {
        $rows = Tables::get('encodings');
        if (!isset($rows[$name])) {
            throw new InvalidArgument("unknown encoding '$name'; the known ones: " . implode(', ', array_keys($rows)));
        }
        return $rows[$rows[$name]['same_as'] ?? $name];
    }
}
