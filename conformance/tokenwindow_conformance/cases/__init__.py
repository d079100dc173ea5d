"""The golden cases' questions: named ones here, and generated ones in generated/."""
