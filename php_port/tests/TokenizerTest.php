<?php

declare(strict_types=1);

namespace TokenWindow\Tests;

use PHPUnit\Framework\TestCase;
use TokenWindow\Encoding;
use TokenWindow\Internal\Pattern;
use TokenWindow\Internal\Tables;
use TokenWindow\Text;
use TokenWindow\Tokenizer;

/** What the protocol cannot ask. The IDs themselves are checked by `tokenwindow check`. */
final class TokenizerTest extends TestCase
{
    use Scratch;

    public function testTheDefaultIsGpt2WithItsEndOfText(): void
    {
        self::assertSame([64, 50256, 65], (new Tokenizer())->encode('a<|endoftext|>b'));
    }

    public function testNarrowClassesCutTextAsTheWholeOnesDo(): void
    {
        $patterns = array_unique(array_column(Tables::get('encodings'), 'pattern'), SORT_REGULAR);
        self::assertNotEmpty($patterns);
        // A wrong class would show at the edges of Unicode's ranges.
        $edges = array_merge(...array_merge(...array_values(Tables::get('unicode-16.0'))));
        $edges = array_filter(array_unique($edges), static fn (int $codePoint): bool => $codePoint <= 0xFFFF);
        foreach ($patterns as $alternatives) {
            $pattern = new Pattern(implode('|', $alternatives));
            foreach ([...range(0, 0x100), ...range(0x1FFF, 0x2070), ...$edges] as $codePoint) {
                $text = str_replace('_', json_decode(sprintf('"\u%04x"', $codePoint)), "_a_A_ _1_!_'_\n__ x");
                // The digit is a piece of its own, and takes the text to the whole classes.
                self::assertSame([...$pattern->pieces($text), '٣'], $pattern->pieces("{$text}٣"));
            }
        }
    }

    public function testShortcutsGiveTheIdsOfPlainMerging(): void
    {
        $warmUp = implode("\n", array_map(
            static fn (int $step): string => json_decode(sprintf('"\u%04x\u%04x"', 0x4E00 + $step, 0x5E00 + $step)),
            range(0, 999),
        ));
        // In one encoding or another, a token straddles a character of each, or holds two.
        $words = [' 装', ' о', ' 😀', 'ザ機', 'ב士', 'еВ', '消다', 'Ф회', 'արլ', '小क', ' เุ', 'ءգ', ' 😍', 'សក', '龘'];
        array_push($words, ' особое', 'サーティワン', str_repeat('─', 100), str_repeat('电脑', 40));
        $afterSpace = static fn (int $code): string => json_decode(sprintf('" \u%04x\u%04xол"', $code, $code ^ 1));
        array_push($words, ...array_map($afterSpace, [...range(0xC0, 0x17F), ...range(0x391, 0x6FF)]));
        foreach (array_intersect(Encoding::available(), ['gpt2', 'cl100k_base']) as $encoding) {
            $warm = new Tokenizer($encoding);
            $warm->encode($warmUp);
            foreach ($words as $word) {
                self::assertSame((new Tokenizer($encoding))->encode($word), $warm->encode($word), $word);
            }
        }
    }

    public function testModelLookUp(): void
    {
        self::assertSame('r50k_base', Tokenizer::forModel('code-search-ada-code-001')->encoding);
        $this->assertRefused('invalid_argument', 'gpt-4o', fn () => Tokenizer::forModel('llama'));
    }

    public function testBadBytesAreNamedByOffset(): void
    {
        $this->assertRefused('invalid_utf8', 'byte 3', fn () => (new Tokenizer())->encode("caf\xE9"));
        $path = $this->file('late.txt', str_repeat('é', 40000) . "\xFF");
        $this->assertRefused('invalid_utf8', 'late.txt is not UTF-8 at byte 80000', fn () => Text::read($path));
    }

    public function testUnreadablePathsAreExceptions(): void
    {
        $this->assertRefused('host_failure', 'absent', fn () => Text::read("$this->folder/absent"));
        $this->assertRefused('host_failure', $this->folder, fn () => Text::read($this->folder));
    }

    public function testOpenAisOwnFileOfGpt2sRanksLoads(): void
    {
        $line = static fn (string|int $bytes, int $rank): string => base64_encode("$bytes") . " $rank\n";
        $ranks = Encoding::load('gpt2')->ranks;
        asort($ranks);
        $path = $this->file('r50k_base.tiktoken', implode(array_map($line, array_keys($ranks), $ranks)));
        self::assertSame([15496, 50256], (new Tokenizer('r50k_base', $path))->encode('Hello<|endoftext|>'));
        $damaged = $this->file('damaged', "IQ== 0\n");
        $this->assertRefused('missing_vocabulary', 'or no path', fn () => new Tokenizer('r50k_base', $damaged));
    }

    public function testUtf16IsNotReadAsText(): void
    {
        $path = $this->file('a.txt', "a\0b\0");
        $this->assertRefused('invalid_argument', 'UTF-16', fn () => Text::read($path));
        self::assertSame("a\0b\0", Text::read($path, allowNul: true));
    }

    public function testAMissingOrCorruptVocabularySaysWhatToSaveWhere(): void
    {
        foreach (["$this->folder/absent", $this->file('corrupt', "IQ== 0\n")] as $path) {
            $advice = "cl100k_base.tiktoken as $path";
            $this->assertRefused('missing_vocabulary', $advice, fn () => new Tokenizer('cl100k_base', $path));
        }
    }
}
