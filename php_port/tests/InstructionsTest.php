<?php

declare(strict_types=1);

namespace TokenWindow\Tests;

use PHPUnit\Framework\TestCase;
use TokenWindow\Instructions;
use TokenWindow\Tokenizer;

final class InstructionsTest extends TestCase
{
    use Scratch;

    private const DOLLY = ['instruction' => 'Name it.', 'context' => 'It sails.', 'response' => 'Wren', 'id' => 'a'];
    private const SHORT = ['instruction' => 'Name it.', 'output' => 'Wren'];

    public function testAKeyThatWouldDropTheInputsIsNamed(): void
    {
        $slips = [
            '"contxt", and its "context"' => [self::DOLLY, ['input' => 'contxt', 'output' => 'response']],
            'its "context"' => [self::DOLLY, ['output' => 'response']],
            'it has "instruction", "context", "response"' => [self::DOLLY, []],
            '"Input"' => [self::SHORT + ['Input' => 'a'], []],
            '"inputs "' => [self::SHORT + ['input' => '', 'inputs ' => 'a'], []],
            '"Passage"' => [self::SHORT + ['Passage' => 'a'], ['input' => 'passage']],
            'no entry has the key "pasage"' => [self::SHORT + ['passage' => 'a'], ['input' => 'pasage']],
        ];
        foreach ($slips as $words => [$entry, $keys]) {
            $path = $this->file('data', json_encode($entry));
            $this->assertRefused('invalid_argument', $words, static fn () => Instructions::read($path, $keys));
        }
        $entries = [self::SHORT, self::SHORT + ['Input' => 'a']];
        $this->assertRefused('invalid_argument', 'entry 2', fn () => new Instructions($entries, new Tokenizer()));
    }

    public function testOtherKeysAreIgnored(): void
    {
        $entries = [self::SHORT + ['id' => 'a', 'context' => ''], self::SHORT + ['input' => 'b', 'Input' => 'c']];
        $read = Instructions::read($this->file('data', json_encode($entries)));
        self::assertSame(['', 'b'], array_column($read, 'input'));
        $path = $this->file('data', json_encode(self::DOLLY));
        self::assertSame('', Instructions::read($path, ['output' => 'response'], checkKeys: false)[0]['input']);
    }

    public function testAMarkerIsRefusedUntilTheCallerSaysWhatItIs(): void
    {
        $tokenizer = new Tokenizer();
        foreach (['instruction', 'input', 'output'] as $field) {
            $entries = [self::SHORT, [$field => 'a<|endoftext|>'] + self::SHORT];
            $this->assertRefused('special_token', 'entry 2', static fn () => new Instructions($entries, $tokenizer));
            foreach (['allow' => 1, 'ordinary' => 0] as $special => $ends) {
                $ids = (new Instructions($entries, $tokenizer, special: $special))->at(1);
                self::assertCount($ends, array_keys($ids, 50256));
                self::assertSame(Instructions::formatEntry($entries[1]), $tokenizer->decode($ids));
            }
        }
    }

    public function testAnEntryWithNothingToScoreIsRefusedKeptOrDropped(): void
    {
        [$tokenizer, $long] = [new Tokenizer(), ['instruction' => str_repeat('Name it, ', 10)] + self::SHORT];
        $scored = static function (int $maxLength, string ...$options) use ($tokenizer, $long): array {
            $dataset = new Instructions([self::SHORT, $long], $tokenizer, $maxLength, ...$options, maskPrompt: true);
            [, $targets] = $dataset->batch(array_keys($dataset->entries));
            return array_map(static fn (array $target): int => \count(array_diff($target, [-100])), $targets);
        };
        $prompt = \count($tokenizer->encode(Instructions::formatEntry(['output' => 'W'] + $long))) - 1;
        self::assertSame([3, 1], $scored($prompt));
        $this->assertRefused('invalid_argument', '1 of 2 entries', static fn () => $scored($prompt - 1));
        self::assertSame([3, 0], $scored($prompt - 1, unscored: 'keep'));
        self::assertSame([3], $scored($prompt - 1, unscored: 'drop'));
        $this->assertRefused('too_short', 'no entry', static fn () => $scored(4, unscored: 'drop'));
    }

    public function testStartTokensOpenTheEntryAndLeaveTheMaskWhereItWas(): void
    {
        $batch = static fn (?array $start): array
            => (new Instructions([self::SHORT], new Tokenizer(), maskPrompt: true, startTokens: $start))->batch([0]);
        [[$input], [$target]] = $batch(null);
        self::assertSame([[[5, ...$input]], [[-100, ...$target]]], $batch([5]));
    }
}
