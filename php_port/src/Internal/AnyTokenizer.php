<?php

declare(strict_types=1);

namespace TokenWindow\Internal;

use TokenWindow\Exception\InvalidArgument;
use TokenWindow\Exception\SpecialToken;
use TokenWindow\Tokenizer;
use TokenWindow\Vocabulary;

/**
 * Our own tokenizer, yethee/tiktoken-php's, or a user's, whose members and answers are checked.
 *
 * @internal
 */
final class AnyTokenizer
{
    private const METHODS = [
        'encode' => 'a method encode(string $text) that gives a list of IDs',
        'decode' => 'a method decode(array $ids) that gives a string',
    ];
    private const PROPERTIES = [
        'endOfText' => 'a public int $endOfText, the ID that ends a document',
        'largestId' => 'a public int $largestId, its largest ID',
    ];

    public readonly string $encoding;
    public readonly ?int $endOfText;
    public readonly ?int $largestId;

    /** @var list<int> the IDs that belong before a text that is a model's whole input */
    public readonly array $startTokens;

    private readonly object $tokenizer;

    /** Null for a user's own, whose markers we do not know. */
    private readonly ?Markers $markers;

    /** @param string ...$needed the members that the work at hand will use */
    public function __construct(object $tokenizer, string ...$needed)
    {
        $this->tokenizer = $tokenizer = YetheeEncoder::of($tokenizer) ?? $tokenizer;
        foreach ($needed as $member) {
            $this->need($member);
        }
        $knowsModes = $tokenizer instanceof Tokenizer || $tokenizer instanceof YetheeEncoder;
        $this->markers = $knowsModes ? $tokenizer->markers : null;
        $this->encoding = \is_string($tokenizer->encoding ?? null) ? $tokenizer->encoding : 'custom';
        $this->endOfText = $this->property('endOfText');
        $this->largestId = $this->property('largestId');
        Check::ids("the tokenizer's startTokens", $tokenizer->startTokens ?? []);
        $this->startTokens = $tokenizer->startTokens ?? [];
    }

    public function checkMode(?string $special): void
    {
        Markers::checkMode($special);
        if ($special === 'ordinary' && $this->markers === null) {
            throw new InvalidArgument("special cannot be 'ordinary' with a tokenizer of your own");
        }
    }

    /** Refuses a text that holds a marker, as far as that can be told without encoding it. */
    public function refuseMarkers(string $text): void
    {
        $marker = $this->markers?->split($text)[1] ?? null;
        if ($marker !== null) {
            $this->markers->obey($marker, 'reject');
        }
    }

    /** @return list<int> */
    public function encode(string $text, ?string $special = null): array
    {
        $this->checkMode($special);
        if ($this->markers !== null) {
            return $this->tokenizer->encode($text, $special);
        }
        $ids = $this->tokenizer->encode($text);
        Check::ids("the tokenizer's IDs", $ids);
        if ($special === 'reject' && \in_array($this->endOfText, $ids, true)) {
            throw new SpecialToken(
                "the text gives the end-of-text ID, $this->endOfText, which would split it; "
                . 'set special to "allow" if that is meant',
            );
        }
        return $ids;
    }

    /** @param list<int> $ids */
    public function decode(array $ids): string
    {
        $text = $this->tokenizer->decode($ids);
        return \is_string($text)
            ? $text
            : throw new InvalidArgument("the tokenizer's decode() must give a string, not " . get_debug_type($text));
    }

    /** One token's text, or null for an unknown ID. */
    public function nameOf(int $token): ?string
    {
        if ($this->markers !== null || $this->tokenizer instanceof Vocabulary) {
            return $this->tokenizer->nameOf($token);
        }
        return $token >= 0 && $token <= $this->largestId ? $this->decode([$token]) : null;
    }

    private function need(string $member): void
    {
        $isThere = isset(self::METHODS[$member])
            ? \is_callable([$this->tokenizer, $member])
            : $this->property($member) !== null;
        if (!$isThere) {
            $wanted = self::METHODS[$member] ?? self::PROPERTIES[$member];
            throw new InvalidArgument('as a tokenizer, ' . get_debug_type($this->tokenizer) . " needs $wanted");
        }
    }

    private function property(string $name): ?int
    {
        return \is_int($this->tokenizer->$name ?? null) ? $this->tokenizer->$name : null;
    }
}
