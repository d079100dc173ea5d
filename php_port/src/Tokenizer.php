<?php

declare(strict_types=1);

namespace TokenWindow;

use Generator;
use TokenWindow\Exception\SpecialToken;
use TokenWindow\Exception\TooLarge;
use TokenWindow\Internal\Check;
use TokenWindow\Internal\Chunks;
use TokenWindow\Internal\Markers;
use TokenWindow\Internal\Merge;
use TokenWindow\Internal\Utf8;

/** Encoding and decoding, with one of OpenAI's encodings (E1 to E7, D1 to D3). */
final class Tokenizer
{
    private const MAX_TEXT_BYTES = 1 << 30;

    public readonly int $endOfText;
    public readonly int $largestId;

    /** The bytes to an ID in a token file. */
    public readonly int $width;

    /** @internal */
    public readonly Markers $markers;

    private readonly Encoding $data;
    private readonly Chunks $chunks;
    private readonly Merge $merge;

    /** @param string|null $vocabulary a .tiktoken file; without it, the usual places are searched */
    public function __construct(public readonly string $encoding = 'gpt2', ?string $vocabulary = null)
    {
        $this->data = Encoding::load($encoding, $vocabulary);
        $this->markers = $this->data->markers;
        $this->chunks = new Chunks($this->markers);
        $this->merge = new Merge($this->data->ranksFile);
        $this->endOfText = $this->markers->ids[Markers::END_OF_TEXT];
        $this->largestId = $this->data->largestId;
        $this->width = $this->largestId > 0xFFFF ? 4 : 2;
    }

    public static function forModel(string $model, ?string $vocabulary = null): self
    {
        return new self(Models::encodingName($model), $vocabulary);
    }

    /**
     * @param 'allow'|'ordinary'|'reject'|null $special without it, <|endoftext|> is the only marker allowed
     * @return list<int>
     */
    public function encode(string $text, ?string $special = null): array
    {
        Markers::checkMode($special);
        Check::limit(self::MAX_TEXT_BYTES, "the text's size in bytes", \strlen($text));
        Utf8::check($text);
        $ids = [];
        foreach ($this->chunks->ofText($text) as $chunk) {
            $this->encodeChunk($chunk, $special, $ids);
        }
        return $ids;
    }

    /** A file's IDs at 2 or 4 bytes each, where an array takes 16. The text is never held whole. */
    public function encodeFile(string $path, ?string $special = null): PackedTokens
    {
        return new PackedTokens($this->streamFile($path, $special), $this->width);
    }

    /**
     * @param (callable(int): mixed)|null $progress is told how many more bytes have been read
     * @return Generator<string> the file's IDs, as they stand in a token file
     */
    public function streamFile(string $path, ?string $special = null, ?callable $progress = null): Generator
    {
        Markers::checkMode($special);
        try {
            foreach ($this->chunks->ofFile($path, $progress) as $chunk) {
                $ids = [];
                $this->encodeChunk($chunk, $special, $ids);
                yield PackedTokens::pack($ids, $this->width);
            }
        } catch (TooLarge | SpecialToken $error) {
            $kind = $error::class;
            throw new $kind("$path: {$error->getMessage()}");
        }
    }

    /**
     * A file's text in chunks that can be encoded apart (F4).
     *
     * @internal
     * @param iterable<string> $blocks
     * @return iterable<string>
     */
    public function chunksOf(iterable $blocks): iterable
    {
        return $this->chunks->ofStream($blocks);
    }

    /**
     * The text, with U+FFFD for bytes that are not UTF-8, as where a window cuts an emoji.
     *
     * @param list<int> $tokens
     */
    public function decode(array $tokens): string
    {
        $bytes = $this->decodeBytes($tokens);
        if (Utf8::firstError($bytes) === null) {
            return $bytes;
        }
        // U+FFFD takes three bytes, and PHP doubles a growing result.
        Host::needMemory(9 * \strlen($bytes), 'repair this text; see Tokenizer::decodeBytes()');
        return Utf8::repair($bytes);
    }

    /** @param list<int> $tokens */
    public function decodeBytes(array $tokens): string
    {
        Check::integers('tokens', $tokens);
        return $this->data->bytesOf($tokens);
    }

    /** One token's text, or null for an unknown ID. */
    public function nameOf(int $token): ?string
    {
        $isKnown = isset($this->data->ranksFile->tokens()[$token]) || isset($this->markers->names[$token]);
        return $isKnown ? $this->decode([$token]) : null;
    }

    /** @param list<int> $ids */
    private function encodeChunk(string $chunk, ?string $special, array &$ids): void
    {
        $this->needMemory($chunk, \count($ids));
        $segments = $special === 'ordinary' ? [$chunk] : $this->markers->split($chunk);
        foreach ($segments as $index => $segment) {
            if ($index % 2 === 0) {
                $this->merge->pieces($this->data->pattern->pieces($segment), $ids);
                continue;
            }
            $ids[] = $this->markers->obey($segment, $special);
        }
    }

    /** Refuses a chunk unless there is room for its pieces, and for one more ID for each of its bytes. */
    private function needMemory(string $chunk, int $idsSoFar): void
    {
        // An array doubles when it is full, at 16 bytes an element, and is held twice while it moves.
        $capacity = 2 ** \strlen(decbin($idsSoFar + \strlen($chunk)));
        $forIds = $capacity > 2 * $idsSoFar ? 24 * $capacity - 16 * $idsSoFar : 0;
        Host::needMemory(
            $forIds + $this->data->pattern->memoryFor($chunk),
            $idsSoFar === 0 ? 'encode this text' : 'hold these IDs in an array; see Tokenizer::encodeFile()',
        );
    }
}
