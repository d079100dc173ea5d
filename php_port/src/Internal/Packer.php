<?php

declare(strict_types=1);

namespace TokenWindow\Internal;

use Generator;
use TokenWindow\Exception\InvalidArgument;
use TokenWindow\Exception\TokenWindowException;
use TokenWindow\Exception\TooLarge;
use TokenWindow\Host;
use TokenWindow\PackedTokens;
use TokenWindow\Sequences;
use TokenWindow\Tokenizer;

/**
 * Turns documents into the bytes of a token file (F1, F2, F6).
 *
 * @internal
 */
final class Packer
{
    public readonly string $encoding;
    public readonly int $width;

    private readonly AnyTokenizer $checked;
    private bool $hasText = false;

    public function __construct(
        private readonly object $tokenizer,
        private readonly ?string $special,
        private readonly string $separator,
    ) {
        Check::oneOf(Sequences::SEPARATORS, 'separator', $separator);
        $this->checked = $checked = new AnyTokenizer($tokenizer, 'encode', 'endOfText', 'largestId');
        Check::id("the tokenizer's endOfText", $checked->endOfText);
        $checked->checkMode($special);
        $this->encoding = $checked->encoding;
        $this->width = max($checked->largestId, $checked->endOfText) > 0xFFFF ? 4 : 2;
    }

    /**
     * @param iterable<string, string|iterable<string>> $documents
     * @param callable(): void $ifEmpty is called at the end if no document had more than white space
     * @return Generator<string>
     */
    public function stream(iterable $documents, callable $ifEmpty): Generator
    {
        $endOfText = PackedTokens::pack([$this->checked->endOfText], $this->width);
        $before = $this->separator === 'before' ? $endOfText : '';
        foreach ($documents as $place => $text) {
            yield $before;
            foreach (\is_string($text) ? [$text] : $this->chunks($text, $place) as $chunk) {
                $this->hasText = $this->hasText || trim($chunk, " \t\r\n") !== '';
                yield PackedTokens::pack($this->encode($chunk, $place), $this->width);
            }
            yield $this->separator === 'after' ? $endOfText : '';
            $before = $this->separator === 'after' ? '' : $endOfText;
        }
        if (!$this->hasText) {
            $ifEmpty();
        }
    }

    /**
     * Only our own encodings are known to give the same IDs when the text is cut (F4).
     *
     * @param iterable<string> $blocks
     * @return Generator<string>
     */
    private function chunks(iterable $blocks, string $place): Generator
    {
        try {
            if ($this->tokenizer instanceof Tokenizer) {
                yield from $this->tokenizer->chunksOf($blocks);
                return;
            }
            $text = '';
            foreach ($blocks as $block) {
                Host::needMemory(\strlen($text), 'give this tokenizer the document whole');
                $text .= $block;
            }
            yield $text;
        } catch (TooLarge $error) {
            throw new TooLarge("$place: {$error->getMessage()}");
        }
    }

    /** @return list<int> */
    private function encode(string $text, string $place): array
    {
        try {
            if ($this->tokenizer instanceof Tokenizer) {
                return $this->tokenizer->encode($text, $this->special);
            }
            Utf8::check($text);
            $ids = $this->checked->encode($text, $this->special);
            return $ids === [] || max($ids) <= $this->checked->largestId
                ? $ids
                : throw new InvalidArgument('the tokenizer gave the ID ' . max($ids) . ', which is past its largestId');
        } catch (TokenWindowException $error) {
            $kind = $error::class;
            throw new $kind("$place: {$error->getMessage()}");
        }
    }
}
