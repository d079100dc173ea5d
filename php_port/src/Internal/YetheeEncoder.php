<?php

declare(strict_types=1);

namespace TokenWindow\Internal;

use Exception;
use TokenWindow\Encoding;
use TokenWindow\Exception\UnknownToken;

/**
 * An encoder of yethee/tiktoken-php, with the special tokens of its encoding, which it does not know itself.
 *
 * @internal
 */
final class YetheeEncoder
{
    public readonly Markers $markers;
    public readonly int $endOfText;
    public readonly int $largestId;

    private function __construct(private readonly object $encoder, public readonly string $encoding)
    {
        $this->markers = Encoding::markersOf($this->encoding);
        $this->endOfText = $this->markers->ids[Markers::END_OF_TEXT];
        $largest = max($this->markers->ids);
        while ($this->bytesOf($largest + 1) !== null) { // p50k_base has ranks above its end of text
            $largest++;
        }
        $this->largestId = $largest;
    }

    /** Null for any other tokenizer. */
    public static function of(object $tokenizer): ?self
    {
        if (!is_a($tokenizer, 'Yethee\Tiktoken\Encoder')) {
            return null;
        }
        // Its older releases have a property in place of the method.
        $name = method_exists($tokenizer, 'getEncoding') ? $tokenizer->getEncoding() : $tokenizer->name;
        return isset(Tables::get('encodings')[$name]) ? new self($tokenizer, $name) : null;
    }

    /** @return list<int> */
    public function encode(string $text, ?string $special = null): array
    {
        Utf8::check($text);
        $parts = [];
        foreach ($special === 'ordinary' ? [$text] : $this->markers->split($text) as $index => $segment) {
            $parts[] = $index % 2 === 0 ? $this->encoder->encode($segment) : [$this->markers->obey($segment, $special)];
        }
        return array_merge(...$parts);
    }

    /** @param list<int> $ids */
    public function decode(array $ids): string
    {
        $bytesOf = fn (int $id): string => $this->bytesOf($id)
            ?? throw new UnknownToken("ID $id is not in $this->encoding");
        return Utf8::repair(implode(array_map($bytesOf, $ids)));
    }

    public function nameOf(int $id): ?string
    {
        return $this->bytesOf($id) === null ? null : $this->decode([$id]);
    }

    private function bytesOf(int $id): ?string
    {
        try {
            return $id < 0 ? null : $this->markers->names[$id] ?? $this->encoder->decode([$id]);
        } catch (Exception) { // its two encoders throw different ones
            return null;
        }
    }
}
