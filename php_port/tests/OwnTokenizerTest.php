<?php

declare(strict_types=1);

namespace TokenWindow\Tests;

use PHPUnit\Framework\TestCase;
use stdClass;
use TokenWindow\Audit;
use TokenWindow\Contexts;
use TokenWindow\GPTDatasetV1;
use TokenWindow\Instructions;
use TokenWindow\Pack;

final class OwnTokenizerTest extends TestCase
{
    use Scratch;

    public function testPackGivesItEachDocumentWhole(): void
    {
        $paths = [$this->file('a.txt', str_repeat('a b ', 9000)), $this->file('b.txt', 'c')];
        $packed = Pack::files($paths, "$this->folder/t.bin", $bytes = new Bytes());
        self::assertSame([36000, 1], $bytes->given);
        self::assertSame(['custom', 2, [32, 256, 99]], [$packed->encoding, $packed->width, $packed->slice(35999, 3)]);
    }

    public function testPackRefusesWhatItCannotHonour(): void
    {
        $pack = fn (mixed ...$options) => Pack::documents(['z'], "$this->folder/t.bin", ...$options);
        $this->assertRefused('invalid_argument', 'the ID 122', static fn () => $pack(new Bytes(largestId: 100)));
        $this->assertRefused('invalid_argument', 'special', static fn () => $pack(new Bytes(), 'ordinary'));
        $endsAtZ = new Bytes();
        $endsAtZ->endOfText = 122;
        $this->assertRefused('special_token', 'would split', static fn () => $pack($endsAtZ));
        self::assertSame([], $this->listing());
    }

    public function testTheOtherStagesTakeIt(): void
    {
        [, [$target]] = (new Instructions([['instruction' => 'a', 'output' => 'b']], new Bytes()))->batch([0]);
        self::assertSame([10, 98, 256], \array_slice($target, -3));
        self::assertSame('ab', Contexts::growing([[97, 98], [98, 99]], new Bytes())[1]['text']);
        $audit = new Audit([[[97, 98], [98, 257]]], [], new Bytes());
        self::assertSame([['part' => 'train', 'row' => 0, 'kind' => 'range']], $audit->problems);
        self::assertSame([[['a', 'b'], ['b', '<257?>']]], $audit->samples);
    }

    public function testWhatItLacksIsNamed(): void
    {
        $encoder = new class {
            public function encode(string $text): array
            {
                return [$text];
            }
        };
        $uses = [
            'stdClass needs a method encode' => fn () => Pack::documents([], "$this->folder/t.bin", new stdClass()),
            '$endOfText' => static fn () => new Instructions([], $encoder),
            'decode(array $ids)' => static fn () => Contexts::growing([[], []], $encoder),
            'a method decode' => static fn () => new Audit([], [], $encoder),
            "tokenizer's IDs[0] must be an int" => static fn () => new GPTDatasetV1('a', $encoder, 1, 1),
        ];
        foreach ($uses as $words => $use) {
            $this->assertRefused('invalid_argument', $words, $use);
        }
    }
}
