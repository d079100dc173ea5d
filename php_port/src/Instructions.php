<?php

declare(strict_types=1);

namespace TokenWindow;

use TokenWindow\Exception\InvalidArgument;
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
    private readonly int $endOfText;

    /**
     * @param list<array<string, mixed>> $entries
     * @param object $tokenizer a Tokenizer, or your own with encode() and $endOfText
     * @param 'book'|'alpaca' $template
     * @param bool $maskPrompt whether only the response is scored
     */
    public function __construct(
        array $entries,
        object $tokenizer,
        private readonly ?int $maxLength = null,
        private readonly int $ignoreIndex = -100,
        private readonly string $template = 'book',
        private readonly bool $maskPrompt = false,
    ) {
        Check::atLeast(1, 'maxLength', $maxLength ?? 1);
        Check::oneOf(array_keys(self::TEMPLATES), 'template', $template);
        $this->tokenizer = new AnyTokenizer($tokenizer, 'encode', 'endOfText');
        $this->endOfText = $tokenizer->endOfText;
        $this->entries = Entries::checkAll($entries);
    }

    /**
     * @param array<string, string> $keys the file's own names for fields, such as ['output' => 'response']
     * @return list<Entry> from a JSON array or a JSON Lines file. Entries and lines count from 1.
     */
    public static function read(string $path, array $keys = []): array
    {
        Entries::checkKeys($keys);
        $blocks = Text::stream($path);
        try {
            return Entries::checkAll(Json::objects($blocks, $path), $keys)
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
        return $this->tokenizer->encode(self::formatEntry($this->entries[$index], $this->template));
    }

    public function batch(array $indices): array
    {
        $items = array_map($this->at(...), $indices);
        [$inputs, $targets] = Collate::items($items, $this->endOfText, $this->ignoreIndex, $this->maxLength);
        foreach ($this->maskPrompt ? $indices : [] as $row => $index) {
            // The item's second ID is the first target.
            $masked = min($this->promptLength($index, $items[$row]) - 1, \count($targets[$row]));
            for ($place = 0; $place < $masked; $place++) {
                $targets[$row][$place] = $this->ignoreIndex;
            }
        }
        return [$inputs, $targets];
    }

    /**
     * A token that spans the start of the output is not the head's, and so belongs to the response (I7).
     *
     * @param list<int> $item
     */
    private function promptLength(int $index, array $item): int
    {
        $head = $this->tokenizer->encode(self::formatEntry(['output' => ''] + $this->entries[$index], $this->template));
        return array_key_first(array_diff_assoc($head, $item)) ?? \count($head);
    }
}
