<?php

declare(strict_types=1);

namespace TokenWindow\Tests;

use PHPUnit\Framework\TestCase;
use ReflectionProperty;
use TokenWindow\Internal\Tables;
use TokenWindow\Text;
use TokenWindow\Tokenizer;

/** An encoding is data: a new row of the table works with no new code. */
final class EncodingTest extends TestCase
{
    use Scratch;

    public function testTheWidthFollowsTheLargestId(): void
    {
        $path = $this->file('text', 'a<|far|>');
        foreach ([65535 => 2, 65536 => 4, 70000 => 4] as $id => $width) {
            $tokenizer = $this->withMarkers(['<|far|>' => $id]);
            self::assertSame([$id, $width], [$tokenizer->largestId, $tokenizer->width]);
            self::assertSame([64, $id], $tokenizer->encodeFile($path, 'allow')->slice(0, 2));
        }
    }

    public function testAMarkerMayBeAnyString(): void
    {
        foreach (['[SEP]', '</s>', '~#\\E.*', '2024', '｜終｜', "a b\n", '{letter}', '§'] as $marker) {
            $tokenizer = $this->withMarkers([$marker => 60000]);
            self::assertSame([87, 60000, 60000, 88], $tokenizer->encode("x$marker{$marker}y", 'allow'));
            self::assertSame($marker, $tokenizer->decode([60000]));
            self::assertNotContains(60000, $tokenizer->encode($marker, 'ordinary'));
            $this->assertRefused('special_token', $marker, fn () => $tokenizer->encode("x$marker", 'reject'));
        }
    }

    public function testByDefaultOnlyTheEndOfTextIsObeyed(): void
    {
        $tokenizer = $this->withMarkers(['<|start|>' => 60000]);
        self::assertSame([64, 50256], $tokenizer->encode('a<|endoftext|>'));
        $this->assertRefused('special_token', '<|start|>', fn () => $tokenizer->encode('<|endoftext|><|start|>'));
        $path = $this->file('text', 'a<|start|>');
        $this->assertRefused('special_token', '"allow"', fn () => $tokenizer->encodeFile($path));
    }

    public function testTheLongestMarkerWins(): void
    {
        $tokenizer = $this->withMarkers(['<a>' => 60000, '<a><b>' => 60001]);
        self::assertSame([60001, 60000, 27], $tokenizer->encode('<a><b><a><', 'allow'));
    }

    public function testAStreamIsNeverCutInsideAMarker(): void
    {
        $markers = ['[end of turn]' => 60000, '</s>' => 60001, '終。' => 60002];
        $tokenizer = $this->withMarkers($markers, ['reserved' => [[61000, 62000]]]);
        foreach ($markers + ['<|reserved_61234|>' => 61234] as $marker => $id) {
            for ($before = 0; $before <= \strlen($marker) + 1; $before++) {
                $text = str_repeat("\n", Text::BLOCK_BYTES - $before) . "$marker\n\n";
                self::assertContains($id, $tokenizer->encode($text, 'allow'));
                $streamed = $tokenizer->encodeFile($this->file('text', $text), 'allow');
                self::assertContains($id, $streamed->slice(0, \count($streamed)));
            }
        }
    }

    public function testAnIdWithTwoNamesDecodesToTheListedOne(): void
    {
        $tokenizer = $this->withMarkers(['<|stop|>' => 60001], ['reserved' => [[60000, 60002]]]);
        self::assertSame([60001, 60001], $tokenizer->encode('<|stop|><|reserved_60001|>', 'allow'));
        self::assertSame('<|reserved_60000|><|stop|><|reserved_60002|>', $tokenizer->decode([60000, 60001, 60002]));
        self::assertSame(['<|stop|>', null], [$tokenizer->nameOf(60001), $tokenizer->nameOf(60003)]);
    }

    public function testEncodingsShareTheirRanksButNotTheirMarkers(): void
    {
        $first = $this->withMarkers(['<|one|>' => 60000]);
        $first->decode([0]);
        $before = memory_get_usage();
        $second = $this->withMarkers(['<|two|>' => 60000]);
        self::assertSame(['<|one|>', '<|two|>'], [$first->decode([60000]), $second->decode([60000])]);
        self::assertLessThan(100_000, memory_get_usage() - $before);
        self::assertNotContains(60000, $second->encode('<|one|>'));
    }

    /**
     * A tokenizer for a new row of the table: gpt2's, with these markers too.
     *
     * @param array<string|int, int> $markers
     * @param array<string, mixed> $otherKeys
     */
    private function withMarkers(array $markers, array $otherKeys = []): Tokenizer
    {
        $rows = Tables::get('encodings');
        $row = $otherKeys + $rows['gpt2'];
        $row['special_tokens'] += $markers;
        $name = md5(serialize($row));

        $tables = new ReflectionProperty(Tables::class, 'tables');
        $usual = $tables->getValue();
        $tables->setValue(null, ['encodings' => [$name => $row] + $rows] + $usual);
        try {
            return new Tokenizer($name);
        } finally {
            $tables->setValue(null, $usual);
        }
    }
}
