<?php

declare(strict_types=1);

namespace TokenWindow\Tests;

use PHPUnit\Framework\TestCase;
use TokenWindow\Pack;
use TokenWindow\TokenFile;

final class PackTest extends TestCase
{
    use Scratch;

    public function testWhatPackDidNotWriteNeedsForce(): void
    {
        $text = $this->file('b.txt', 'a');
        $precious = ['data.json' => '{"format":1,"mine":true}', 'a.txt' => 'my notes', 'good.bin' => 'no sidecar'];
        foreach ($precious as $name => $content) {
            $output = preg_replace('/\.json$/', '', $path = $this->file($name, $content));
            $this->assertRefused('invalid_argument', $name, fn () => Pack::files([$text], $output));
            self::assertSame($content, file_get_contents($path));
            self::assertSame([64], Pack::files([$text], $output, force: true)->slice(0, 1));
        }
    }

    public function testAFileThatAppearsDuringThePackIsKept(): void
    {
        $texts = (fn () => yield $this->file('t.bin', 'mine'))();
        $this->assertRefused('invalid_argument', '--force', fn () => Pack::documents($texts, "$this->folder/t.bin"));
        self::assertSame('mine', file_get_contents("$this->folder/t.bin"));
    }

    public function testNoTextDoesNotReplaceData(): void
    {
        self::assertCount(0, Pack::files([], $output = $this->file('t.bin', '')));
        Pack::documents(['a'], $output);
        $onlyASeparator = fn () => Pack::documents([''], $output, separator: 'after');
        $this->assertRefused('invalid_argument', 'no text', fn () => Pack::files([], $output));
        $this->assertRefused('invalid_argument', 'no text', $onlyASeparator);
        self::assertCount(1, new TokenFile($output));
        self::assertCount(0, Pack::files([], $output, force: true));
    }

    public function testModesAndLinksAreKept(): void
    {
        symlink('real.bin', $link = "$this->folder/link.bin");
        Pack::documents(['a'], $link);
        chmod("$this->folder/real.bin", 0600);
        chmod("$this->folder/real.bin.json", 0640);
        Pack::documents(['b'], $link);
        self::assertSame(['link.bin', 'real.bin', 'real.bin.json'], $this->listing());
        self::assertSame(['real.bin', "A\0"], [readlink($link), file_get_contents("$this->folder/real.bin")]);
        self::assertSame([0100600, 0100640], array_map('fileperms', glob("$this->folder/real.*")));
    }

    public function testAnOutputThatCannotBeOneIsNamed(): void
    {
        $text = $this->file('a.txt', 'a');
        symlink('loop', "$this->folder/loop");
        link($text, "$this->folder/alias");
        $outputs = ['' => 'file name', "$this->folder/loop" => 'circle', "$this->folder/alias" => 'is an input'];
        foreach ($outputs + [$this->folder => 'regular', "$this->folder/no/t" => 'no folder'] as $output => $words) {
            $this->assertRefused('invalid_argument', $words, fn () => Pack::files([$text], $output, force: true));
        }
    }

    public function testStringsArePackedAsTheyAre(): void
    {
        $packed = Pack::documents((static fn () => yield from ["a\r", '', 'b'])(), $output = "$this->folder/t.bin");
        self::assertSame([64, 201, 50256, 50256, 65], $packed->slice(0, 5));
        $this->assertRefused('invalid_argument', 'document 2', fn () => Pack::documents(['a', 7], $output));
        $this->assertRefused('invalid_utf8', 'document 2', fn () => Pack::documents(['a', "\xFF"], $output));
    }

    public function testAStringThatHoldsAMarkerNeedsAMode(): void
    {
        $pack = fn (?string $mode) => Pack::documents(['a<|endoftext|>'], "$this->folder/t.bin", special: $mode);
        $this->assertRefused('special_token', 'document 1: the text holds', fn () => $pack(null));
        self::assertSame([[64, 50256], [64, 27]], [$pack('allow')->slice(0, 2), $pack('ordinary')->slice(0, 2)]);
    }

    public function testABadLineIsNamedAndNothingIsLost(): void
    {
        $path = $this->file('a.jsonl', "\u{FEFF}{\"text\":\"a\",\"id\":1}\r\n\r\n{\"text\":\"b\"}");
        $pack = fn () => Pack::files([$path], "$this->folder/t.bin", special: 'reject', field: 'text');
        self::assertSame([64, 50256, 65], $pack()->slice(0, 3));
        foreach (['{', '{"text":1}', '{"body":"a"}', '["a"]', '{"text":"\ud800"}'] as $line) {
            $this->file('a.jsonl', "{\"text\":\"c\"}\n\n$line\n");
            $this->assertRefused('invalid_argument', 'a.jsonl, line 3', $pack);
        }
        $this->file('a.jsonl', '{"text":"<|endoftext|>"}');
        $this->assertRefused('special_token', 'a.jsonl, line 1', $pack);
        self::assertSame([64, 50256, 65], (new TokenFile("$this->folder/t.bin"))->slice(0, 3));
    }

    /** @dataProvider commands */
    public function testTheCommand(string $arguments, int $status, string $complaint, array $ids): void
    {
        $this->file('a.jsonl', '{}');
        $this->file('utf16.txt', "a\0");
        $command = escapeshellarg(PHP_BINARY) . ' ' . escapeshellarg(__DIR__ . '/../bin/tokenwindow-pack');
        $piped = escapeshellarg('{"t":"a"}');
        exec("cd $this->folder && printf %s $piped | $command -o t.bin $arguments 2>&1 >/dev/null", $lines, $exit);
        self::assertSame([$status, (int) ($complaint !== '')], [$exit, \count($lines)], implode("\n", $lines));
        self::assertStringContainsString($complaint, implode($lines));
        $bytes = is_file("$this->folder/t.bin") ? file_get_contents("$this->folder/t.bin") : '';
        self::assertSame($ids, array_values(unpack('v*', $bytes)));
    }

    public static function commands(): array
    {
        return [
            'standard input' => ['- --field t --separator after', 0, '', [64, 50256]],
            'a pipe by its name' => ['/dev/stdin --field=t --separator=before', 0, '', [50256, 64]],
            'a pipe by its number' => ['/dev/fd/3 --field t 3<&0', 0, '', [64]],
            'a missing key' => ['- --field x', 2, 'standard input, line 1', []],
            'JSON Lines as text' => ['a.jsonl --as-text', 0, '', [90, 92]],
            'UTF-16' => ['utf16.txt --as-text', 0, 'NUL', [64, 188]],
            'a mistyped option' => ['- --feild t', 2, 'no option --feild', []],
            'an option with no value' => ['- --field', 2, 'needs a value', []],
            'the output as standard input' => ['- -o a.jsonl --force <a.jsonl', 2, 'is an input', []],
        ];
    }
}
