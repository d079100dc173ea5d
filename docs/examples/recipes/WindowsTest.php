<?php

declare(strict_types=1);

namespace Recipes;

use PHPUnit\Framework\TestCase;

/** PHPUnit, straight from the fixtures. Put your own function in place of slide(). */
final class WindowsTest extends TestCase
{
    public function testWindows(): void
    {
        foreach (file('tokenwindow-fixtures/cases/windows.jsonl') as $line) {
            $case = json_decode($line, true);
            if (isset($case['result'])) {
                ['tokens' => $tokens, 'max_length' => $maxLength, 'stride' => $stride] = $case['args'];
                self::assertSame($case['result'], self::slide($tokens, $maxLength, $stride), $case['id']);
            }
        }
    }

    /**
     * @param list<int> $tokens
     * @return array{inputs: list<list<int>>, targets: list<list<int>>}
     */
    private static function slide(array $tokens, int $maxLength, int $stride): array
    {
        $inputs = $targets = [];
        $count = count($tokens);
        for ($start = 0; $start < $count - $maxLength; $start += $stride) {
            $inputs[] = array_slice($tokens, $start, $maxLength);
            $targets[] = array_slice($tokens, $start + 1, $maxLength);
        }
        return ['inputs' => $inputs, 'targets' => $targets];
    }
}
