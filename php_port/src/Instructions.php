<?php

declare(strict_types=1);

namespace TokenWindow;

use TokenWindow\Exception\InvalidArgument;
use TokenWindow\Exception\SpecialToken;
use TokenWindow\Exception\TooShort;
use TokenWindow\Internal\AnyTokenizer;
use TokenWindow\Internal\Check;
use TokenWindow\Internal\Entries;
use TokenWindow\Internal\Json;

/**
 * Instruction data: entries are read, put into a template and encoded on demand (I1 to I9).
 *
 * @phpstan-import-type Entry from Entries
 */
final class Instructions implements Dataset
{
    /** What ends the first sentence when there is an input, and what stands before the output. */
    private const TEMPLATES = [
        'book' => ['', "\n\n### Response:\n"],
        'alpaca' => [', paired with an input that provides further context', "\n\n### Response:"],
    ];

    /** @var list<Entry> */
    public readonly array $entries;

    private readonly AnyTokenizer $tokenizer;

    /** @var list<int> */
    private readonly array $startTokens;

    /**
     * @param list<array<string, mixed>> $entries
     * @param object $tokenizer a Tokenizer, or your own with encode() and $endOfText
     * @param 'book'|'alpaca' $template
     * @param bool $maskPrompt whether only the response is scored
     * @param 'refuse'|'keep'|'drop' $unscored for an entry whose whole response $maxLength cuts off
     * @param 'allow'|'ordinary'|'reject'|null $special
     * @param list<int>|null $startTokens what opens each entry; by default, what the tokenizer puts before a text
     * @SuppressWarnings(PHPMD.ExcessiveParameterList) the options are given by name
     */
    public function __construct(
        array $entries,
        object $tokenizer,
        private readonly ?int $maxLength = null,
        private readonly int $ignoreIndex = -100,
        private readonly string $template = 'book',
        private readonly bool $maskPrompt = false,
        string $unscored = 'refuse',
        private readonly ?string $special = null,
        ?array $startTokens = null,
        bool $checkKeys = true,
    ) {
        Check::atLeast(1, 'maxLength', $maxLength ?? 1);
        Check::oneOf(array_keys(self::TEMPLATES), 'template', $template);
        Check::oneOf(['refuse', 'keep', 'drop'], 'unscored', $unscored);
        $this->tokenizer = new AnyTokenizer($tokenizer, 'encode', 'endOfText');
        $this->tokenizer->checkMode($special);
        $this->startTokens = $startTokens ?? $this->tokenizer->startTokens;
        Check::ids('startTokens', $this->startTokens);
        $entries = Entries::checkAll($entries, [], $checkKeys);
        if (($special ?? 'reject') === 'reject') {
            $this->refuseMarkers($entries);
        }
        $mayCutOff = $maskPrompt && $maxLength !== null && $unscored !== 'keep';
        $this->entries = $mayCutOff ? $this->scoredEntries($entries, $unscored === 'drop') : $entries;
    }

    /**
     * @param array<string, string> $keys the file's own names for fields, such as ['output' => 'response']
     * @param bool $checkKeys whether to refuse a file whose inputs a slip in a key would leave out
     * @return list<Entry> from a JSON array or a JSON Lines file. Entries and lines count from 1.
     */
    public static function read(string $path, array $keys = [], bool $checkKeys = true): array
    {
        Entries::checkKeys($keys);
        $blocks = Text::stream($path);
        try {
            return Entries::checkAll(Json::objects($blocks, $path), $keys, $checkKeys)
                ?: throw new InvalidArgument("$path has no entries");
        } catch (InvalidArgument $error) {
            // Bytes that are not UTF-8 are reported first, wherever they stand (X4).
            while ($blocks->valid()) {
                $blocks->next();
            }
            throw $error;
        }
    }

    /**
     * What the model is shown. An entry that has no output yet is fine here.
     *
     * @param array<string, mixed> $entry
     */
    public static function formatPrompt(array $entry, string $template = 'book'): string
    {
        Check::oneOf(array_keys(self::TEMPLATES), 'template', $template);
        $entry['output'] ??= '';
        ['instruction' => $instruction, 'input' => $input] = Entries::check($entry, 'the entry');
        // Compared with '', because PHP takes the input "0" for false.
        [$clause, $section] = $input === '' ? ['', ''] : [self::TEMPLATES[$template][0], "\n\n### Input:\n$input"];
        return "Below is an instruction that describes a task$clause. "
            . "Write a response that appropriately completes the request.\n\n### Instruction:\n$instruction$section";
    }

    /**
     * The prompt and the response: what the model is trained on.
     *
     * @param array<string, mixed> $entry
     */
    public static function formatEntry(array $entry, string $template = 'book'): string
    {
        $output = Entries::check($entry, 'the entry')['output'];
        return self::formatPrompt($entry, $template) . self::TEMPLATES[$template][1] . $output;
    }

    public function count(): int
    {
        return \count($this->entries);
    }

    /** @return list<int> */
    public function at(int $index): array
    {
        Check::index($index, $this->count());
        return $this->encode($this->entries[$index]);
    }

    public function batch(array $indices): array
    {
        $items = array_map($this->at(...), $indices);
        $end = $this->tokenizer->endOfText;
        [$inputs, $targets] = Collate::items($items, $end, $this->ignoreIndex, $this->maxLength);
        foreach ($this->maskPrompt ? $indices : [] as $row => $index) {
            // The item's second ID is the first target.
            $masked = min($this->promptLength($this->entries[$index], $items[$row]) - 1, \count($targets[$row]));
            for ($place = 0; $place < $masked; $place++) {
                $targets[$row][$place] = $this->ignoreIndex;
            }
        }
        return [$inputs, $targets];
    }

    /**
     * A token that spans the start of the output is not the head's, and so belongs to the response (I7).
     *
     * @param Entry $entry
     * @param list<int> $item
     */
    private function promptLength(array $entry, array $item): int
    {
        $head = $this->encode(['output' => ''] + $entry);
        return array_key_first(array_diff_assoc($head, $item)) ?? \count($head);
    }

    /**
     * @param Entry $entry
     * @return list<int>
     */
    private function encode(array $entry): array
    {
        $text = self::formatEntry($entry, $this->template);
        return [...$this->startTokens, ...$this->tokenizer->encode($text, $this->special ?? 'reject')];
    }

    /**
     * Before any is encoded, so that a run does not stop at the last batch of its first epoch.
     *
     * @param list<Entry> $entries
     */
    private function refuseMarkers(array $entries): void
    {
        foreach ($entries as $index => $entry) {
            try {
                $this->tokenizer->refuseMarkers(implode("\n", $entry));
            } catch (SpecialToken $error) {
                throw new SpecialToken('entry ' . ($index + 1) . ": {$error->getMessage()}");
            }
        }
    }

    /**
     * @param list<Entry> $entries
     * @return list<Entry>
     */
    private function scoredEntries(array $entries, bool $mayDrop): array
    {
        $prompts = array_map(fn (array $entry): int => $this->promptLength($entry, $this->encode($entry)), $entries);
        $cutOff = array_filter($prompts, fn (int $length): bool => $length > $this->maxLength);
        if ($cutOff !== [] && !$mayDrop) {
            throw new InvalidArgument(sprintf(
                'at maxLength %d, %s of %s entries lose their whole response and would score nothing; the first is '
                . "entry %d. Raise maxLength to more than %d, or say unscored: 'drop' or 'keep'",
                $this->maxLength,
                number_format(\count($cutOff)),
                number_format(\count($entries)),
                array_key_first($cutOff) + 1,
                max($prompts),
            ));
        }
        if ($cutOff !== [] && \count($cutOff) === \count($entries)) {
            throw new TooShort("at maxLength $this->maxLength, no entry keeps any of its response");
        }
        return array_values(array_diff_key($entries, $cutOff));
    }
}
